import './schema.css';
import { CornerDownRight } from 'lucide-react';
import { gatehouse } from '../bridge.ts';
import { useLoad } from '../ui/hooks.ts';
import { Notice, Spinner } from '../ui/status.tsx';
import { suggestQuestions } from './suggest-questions.ts';

export function StarterQuestions({ source, onAsk }: { source: string; onAsk(text: string): void }) {
  const { value, problem } = useLoad(
    async () => suggestQuestions((await gatehouse.schema.of(source)).tables),
    [source],
  );
  if (problem) return <Notice tone="warn">{problem}</Notice>;
  if (!value) return <Spinner label={`Reading ${source}`} />;
  return (
    <ul className="starters" aria-label={`Questions to ask of ${source}`}>
      {value.map((question) => (
        <li key={question}>
          <button type="button" className="row" onClick={() => onAsk(question)}>
            <CornerDownRight aria-hidden />
            {question}
          </button>
        </li>
      ))}
    </ul>
  );
}
