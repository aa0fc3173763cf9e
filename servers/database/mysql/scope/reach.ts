import type { Scope } from '../../../kit/protocol/scope.ts';
import { scopedShape } from '../../scope/shape.ts';
import { reading } from '../guard.ts';
import type { Reach } from '../reach.ts';
import { tableShapes } from '../schema.ts';
import { rewrite } from './rewrite.ts';
import { tenantSchema } from './tenant-schema.ts';

export const scopedReach = (database: string, scope: Scope): Reach => ({
  statement(sql) {
    const statement = reading(sql);
    return async ({ link, server }) =>
      rewrite(statement, {
        database,
        foldsNames: server.foldsNames,
        schema: await tenantSchema(link, database, scope),
      });
  },
  tables: async ({ link }) => [...(await tenantSchema(link, database, scope)).access.keys()],
  async describe({ link }, names) {
    const { access } = await tenantSchema(link, database, scope);
    const shapes = await tableShapes(
      link,
      database,
      names.filter((name) => access.has(name)),
    );
    return shapes.map((shape) => scopedShape(shape, access));
  },
});
