import type { TableShape } from '../../kit/protocol/catalog.ts';
import type { Access } from './access.ts';

/** The shape of an admitted table as its tenant sees it: no key that leads to what is hidden or masked. */
export function scopedShape(shape: TableShape, access: Access): TableShape {
  const readable = (table: string, columns: string[]): boolean => {
    const masked = access.get(table)?.masked;
    return masked !== undefined && !columns.some((column) => masked.has(column));
  };
  return {
    ...shape,
    columns: shape.columns.map((column) =>
      readable(shape.name, [column.name])
        ? column
        : { name: column.name, type: 'TEXT', nullable: false, comment: 'masked' },
    ),
    primaryKey: readable(shape.name, shape.primaryKey) ? shape.primaryKey : [],
    foreignKeys: shape.foreignKeys.filter(
      ({ columns, table, references }) => readable(shape.name, columns) && readable(table, references),
    ),
    // An index's name can speak of a hidden table or, where it is partial, of another tenant.
    indexes: [],
  };
}
