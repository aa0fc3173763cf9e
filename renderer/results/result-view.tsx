import './results.css';
import { ChartColumn, Maximize2, Table2 } from 'lucide-react';
import { useState } from 'react';
import type { QueryResult } from '../../electron/contract/chat.ts';
import type { Area, ExportFormat, Query } from '../../electron/contract/results.ts';
import { gatehouse } from '../bridge.ts';
import { ChartPanel } from '../charts/chart-panel.tsx';
import { type Plot, suggestPlot } from '../charts/plot.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { formatCount } from '../ui/format.ts';
import { Notice } from '../ui/status.tsx';
import { CellViewer } from './cell-viewer.tsx';
import { ExportMenu } from './export-menu.tsx';
import { Grid } from './grid.tsx';
import { JobStatus } from './job-status.tsx';
import { mayBeCut, type Rows } from './rows.ts';
import { areaOf, only, type Spot } from './selection.ts';
import { useJob } from './use-job.ts';
import { useResult } from './use-result.ts';

const FIRST_LOAD = 10_000;

/** A query's result in its card: grid or chart, and all that the user can do with it. */
export function ResultView({ result, ...query }: Query & { result: QueryResult }) {
  const state = useResult(query, result);
  const { rows, sort, job, load } = state;
  // An export goes on when the card is gone, so it is a job apart.
  const exporting = useJob();
  const [saved, setSaved] = useState<string>();
  const [viewed, setViewed] = useState<Spot>();
  const [plot, setPlot] = useState<Plot>();
  const [charted, setCharted] = useState(false);
  const [expanded, setExpanded] = useState(false);
  const shownPlot = plot ?? suggestPlot(result);

  const uncut = async (area: Area): Promise<Rows | undefined> => (mayBeCut(rows, area) ? load(rows.count) : rows);
  const copy = async (area: Area, names: boolean) => (await uncut(area))?.copy(area, names);
  const view = async (spot: Spot) => (await uncut(areaOf(only(spot)))) && setViewed(spot);
  const everything = { top: 0, bottom: Math.max(0, rows.count - 1), left: 0, right: rows.columns.length - 1 };

  async function save(format: ExportFormat): Promise<void> {
    setSaved(undefined);
    const file = await exporting.run('Exporting', (job) => gatehouse.results.export({ job, query, format, sort }));
    if (file) setSaved(`Saved ${formatCount(file.rows, 'row')} to ${file.name}.`);
  }

  const body = (
    <div className="result">
      {charted && shownPlot ? (
        <ChartPanel state={state} plot={shownPlot} onChange={setPlot} />
      ) : (
        <Grid rows={rows} sort={sort} onSort={state.sortBy} onCopy={copy} onView={view} />
      )}
      {job.problem && <Notice tone="deny">{job.problem}</Notice>}
      {exporting.problem && <Notice tone="deny">Nothing was exported. {exporting.problem}</Notice>}
      {saved && <Notice>{saved}</Notice>}
      <div className="result-bar row">
        <span className="muted">
          {rows.whole ? '' : 'First '}
          {formatCount(rows.count, 'row')}
        </span>
        <JobStatus job={job} />
        {!rows.whole && !job.running && !charted && (
          <>
            <Button small onClick={() => load(Math.max(FIRST_LOAD, rows.count * 10))}>
              Load more
            </Button>
            <Button small variant="quiet" onClick={() => load()}>
              Load all
            </Button>
          </>
        )}
        <JobStatus job={exporting} />
        <span className="row actions">
          {shownPlot && (
            <Button small variant="quiet" icon={charted ? Table2 : ChartColumn} onClick={() => setCharted(!charted)}>
              {charted ? 'Table' : 'Chart'}
            </Button>
          )}
          <ExportMenu
            disabled={exporting.running !== undefined}
            copyLabel={rows.whole ? 'Copy all rows' : `Copy the first ${formatCount(rows.count, 'row')}`}
            onExport={save}
            onCopy={() => copy(everything, true)}
          />
          {!expanded && <IconButton small icon={Maximize2} label="Expand result" onClick={() => setExpanded(true)} />}
        </span>
      </div>
      {viewed && <CellViewer rows={rows} spot={viewed} onClose={() => setViewed(undefined)} />}
    </div>
  );

  return expanded ? (
    <Dialog title="Result" className="result-dialog" onClose={() => setExpanded(false)}>
      {body}
    </Dialog>
  ) : (
    body
  );
}
