import { Failure, Refusal } from '../../kit/problem.ts';
import { tableName } from '../catalog-text.ts';
import { cutChars } from '../fit.ts';

const shown = (name: string): string => tableName(cutChars(name, 200));

/** For what a tenant with a scope may not do, whatever the database holds. The message says what to change. */
export function refuseInScope(message: string): never {
  throw new Refusal('scope', message);
}

/** The one reply for a table that is hidden, is a catalog's, or does not exist. `name` is as the query wrote it. */
export function noSuchTable(name: string): never {
  throw new Failure(`There is no table ${shown(name)}. Use list_tables to see what there is.`);
}

/** The one reply for a function that is not on the engine's list, whether or not it exists. */
export function refuseFunction(name: string): never {
  refuseInScope(`${shown(name)}() is not among the built-in functions that this tenant may call. Use another.`);
}

/** For an admitted view that cannot be expanded. It gives no cause, which could name something hidden. */
export function refuseView(name: string): never {
  refuseInScope(`${shown(name)} cannot be read under this tenant's policy. Query the other tables in list_tables.`);
}
