import type pg from 'pg';
import type { Column } from '../../kit/protocol/rows.ts';

/** Has the server parse a statement and name its columns. It is neither planned nor run. */
function fieldsOf(client: pg.Client, text: string): Promise<pg.FieldDef[]> {
  return new Promise((resolve, reject) => {
    let fields: pg.FieldDef[] = [];
    client.query({
      submit(connection: pg.Connection) {
        connection.parse({ name: '', text, types: [] }, true);
        connection.describe({ type: 'S', name: '' }, true);
        connection.sync();
      },
      handleRowDescription(description: { fields: pg.FieldDef[] }) {
        fields = description.fields;
      },
      handleError: reject,
      handleReadyForQuery: () => resolve(fields),
    });
  });
}

const TYPE_NAMES = 'SELECT oid, pg_catalog.format_type(oid, NULL) AS name FROM pg_catalog.unnest($1::oid[]) AS oid';

/** Gives the function that finds a statement's columns. It remembers the names of the types that it has met. */
export function columnFinder(): (client: pg.Client, text: string) => Promise<Column[]> {
  const typeNames = new Map<number, string>();
  return async (client, text) => {
    const fields = await fieldsOf(client, text);
    const unknown = fields.map(({ dataTypeID }) => dataTypeID).filter((oid) => !typeNames.has(oid));
    if (unknown.length > 0) {
      const { rows } = await client.query<{ oid: number; name: string }>(TYPE_NAMES, [unknown]);
      for (const { oid, name } of rows) typeNames.set(oid, name);
    }
    return fields.map(({ name, dataTypeID }) => ({ name, type: typeNames.get(dataTypeID) ?? '' }));
  };
}
