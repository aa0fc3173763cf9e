import { Table2 } from 'lucide-react';
import { gatehouse } from '../bridge.ts';
import { selectAll } from '../schema/select-all.ts';
import { useLoad } from '../ui/hooks.ts';
import { Notice } from '../ui/status.tsx';
import { Visible } from '../ui/visible.tsx';

const MOST = 12;

type Props = {
  source: string;
  /** Whether it says why a database cannot be read. */
  explains: boolean;
  onRunSql(sql: string, source: string): void;
};

/** A first look at a database's rows, which needs no model. */
export function TableChips({ source, explains, onRunSql }: Props) {
  const { value: schema, problem } = useLoad(() => gatehouse.schema.of(source), [source]);
  if (problem && explains) return <Notice tone="warn">{problem}</Notice>;
  if (!schema?.tables.length) return null;
  const { tables, dialect, truncated } = schema;

  return (
    <ul className="table-chips" aria-label={`Tables of ${source}`}>
      {tables.slice(0, MOST).map(({ name }) => (
        <li key={name}>
          <button
            type="button"
            className="row"
            title="Show its rows"
            onClick={() => onRunSql(selectAll(name, dialect), source)}
          >
            <Table2 aria-hidden />
            <span className="truncate">
              <Visible text={name} />
            </span>
          </button>
        </li>
      ))}
      {tables.length > MOST && <li className="muted">and {!truncated && tables.length - MOST} more</li>}
    </ul>
  );
}
