import type { Node, RangeVar, SelectStmt, TypeName } from 'libpg-query';

type KindsOf<Union> = Union extends unknown ? keyof Union : never;
export type Kind = KindsOf<Node>;
type Body<K extends Kind> = Extract<Node, Record<K, unknown>>[K];

/** The CTEs that can be named at some place, innermost first. */
type Ctes = { name: string | undefined; outer: Ctes } | undefined;

/** A node, with the SELECT that it is directly part of. */
export type Visit = { [K in Kind]: { kind: K; node: Body<K>; select?: SelectStmt; ctes: Ctes } }[Kind];

/** The parser leaves out the kind of a field that can hold only one. These are the ones that are judged. */
const UNMARKED: Record<string, Record<string, Kind>> = {
  SelectStmt: { larg: 'SelectStmt', rarg: 'SelectStmt', intoClause: 'IntoClause' },
  ColumnDef: { collClause: 'CollateClause' },
};

const kindOf = (field: string, parent: string): string | undefined =>
  /^[A-Z]/.test(field) ? field : field === 'typeName' ? 'TypeName' : UNMARKED[parent]?.[field];

/** Every node of a tree, parents first. It keeps its own stack, since `a + b + …` is as deep as it is long. */
export function walk(tree: Node): Visit[] {
  type Pending = { value: unknown; kind?: string; select?: SelectStmt; ctes: Ctes };
  const visits: Visit[] = [];
  const pending: Pending[] = [{ value: tree, ctes: undefined }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { value, kind } = next;
    let { select, ctes } = next;
    if (typeof value !== 'object' || value === null) continue;
    if (kind) visits.push({ kind, node: value, select, ctes } as Visit);

    let fields = value;
    if (kind === 'SelectStmt') {
      select = value as SelectStmt;
      const { withClause: { ctes: list = [], recursive } = {}, ...rest } = select;
      fields = rest;
      // Without RECURSIVE a CTE sees only those before it, so its own name there still means the table.
      const before = list.map((cte) => {
        const outer = ctes;
        ctes = { name: bodyOf(cte, 'CommonTableExpr')?.ctename, outer };
        return outer;
      });
      for (const [at, cte] of list.entries()) pending.push({ value: cte, select, ctes: recursive ? ctes : before[at] });
    }
    for (const [field, child] of Object.entries(fields).reverse())
      pending.push({ value: child, kind: kindOf(field, kind ?? ''), select, ctes });
  }
  return visits;
}

export const bodyOf = <K extends Kind>(node: Node | undefined, kind: K): Body<K> | undefined =>
  (node as Partial<Record<K, Body<K>>> | undefined)?.[kind];

export const only = <K extends Kind>(visits: Visit[], kind: K): Extract<Visit, { kind: K }>[] =>
  visits.filter((visit): visit is Extract<Visit, { kind: K }> => visit.kind === kind);

/** The parts of a dotted name. A `*` or a subscript is an empty part. */
export const partsOf = (nodes: TypeName['names'] = []): string[] =>
  nodes.map((node) => bodyOf(node, 'String')?.sval ?? '');

export function namesCte({ node, ctes }: { node: RangeVar; ctes: Ctes }): boolean {
  if (node.schemaname !== undefined) return false;
  for (let cte = ctes; cte; cte = cte.outer) if (cte.name === node.relname) return true;
  return false;
}
