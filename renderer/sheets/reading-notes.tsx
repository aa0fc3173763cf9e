import './sheets.css';

/** What was skipped or assumed in reading a source's files. */
export function ReadingNotes({ notes, open }: { notes: string[]; open?: boolean }) {
  if (notes.length === 0) return null;
  return (
    <details className="reading-notes" open={open}>
      <summary>How the files were read ({notes.length})</summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ul tabIndex={0}>
        {[...new Set(notes)].map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </details>
  );
}
