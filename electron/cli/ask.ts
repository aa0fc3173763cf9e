import { Command, Option } from 'commander';
import { askOnce } from '../agent/ask-once.ts';
import { openRunner } from '../agent/built-in/runner.ts';
import type { Connection } from '../agent/connection.ts';
import { openModels } from '../agent/models.ts';
import { Setback } from '../agent/trouble.ts';
import { callsOf } from '../agent/turn-record.ts';
import { type CallOutcome, MAX_MESSAGE_CHARS, Message, Share, type Turn } from '../contract/chat.ts';
import type { TurnEvent } from '../contract/chat-events.ts';
import { visible } from '../contract/visible.ts';
import type { Secrets } from '../store/secrets.ts';
import { EXIT, UsageError } from './exit.ts';
import { type SourceOptions, withSources } from './source-flags.ts';
import { openGranted, refuseUnfit } from './sources.ts';
import { warn } from './warn.ts';

type AskOptions = SourceOptions & { share: Share; modelFile?: string };

const NO_MODEL =
  'No model is set up. Set GATEHOUSE_MODEL_URL and GATEHOUSE_MODEL, pass --model-file, or choose one in the window. "/sql SELECT …" needs none.';

/** Only the window can open the keyring. */
const NO_SECRETS: Secrets = { lasting: false, get: () => undefined, set() {}, delete() {} };

const EXIT_OF = { pass: EXIT.ok, deny: EXIT.refused, error: EXIT.failed } as const;

export const askCommand = (): Command =>
  withSources(new Command('ask'))
    .description('answer one question, unattended, on stdout')
    .argument('<question>', 'a question, or "/sql SELECT …" to run a query with no model')
    .addOption(
      new Option('--share <what>', 'what the model may learn of the sources').choices(Share.options).default('rows'),
    )
    .option('--model-file <file>', 'answer with this GGUF model, on this computer')
    .action(ask);

/** Controls and direction overrides are spelt out. Joiners stay: emoji and many scripts need them. */
const print = (text: string): void =>
  console.log(text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, visible));

/** A model may keep quiet about a refusal. */
function reportRefusal(event: TurnEvent): void {
  if (event.type === 'outcome' && event.outcome.verdict === 'deny') warn(`Refused: ${event.outcome.text}`);
}

function show({ verdict, text }: CallOutcome): number {
  if (verdict === 'pass') print(text);
  if (verdict === 'error') warn(text);
  return EXIT_OF[verdict];
}

/** Prints what came of a turn, and gives the exit code. */
function conclude(turn: Turn, share: Share): number {
  if (turn.status === 'stopped') return EXIT.interrupted;
  if (turn.trouble) {
    warn(turn.trouble.message);
    return EXIT.failed;
  }
  const answer = turn.parts.at(-1);
  if (answer?.type === 'call' && answer.outcome) return show(answer.outcome);
  if (answer?.type === 'text') print(answer.text.trim());
  if (share === 'rows') return EXIT.ok;

  // The model has not seen the results, so they are the answer, and it cannot know that one failed.
  const queries = callsOf(turn).flatMap(({ tool, outcome }) => (tool === 'run_query' && outcome ? [outcome] : []));
  let code: number = EXIT.ok;
  for (const outcome of queries) {
    if (outcome.verdict === 'pass') print('');
    code = show(outcome);
  }
  return code;
}

async function ask(question: string, options: AskOptions): Promise<void> {
  const text = Message.shape.text.safeParse(question).data;
  if (text === undefined) throw new UsageError(`The question must have 1 to ${MAX_MESSAGE_CHARS} characters.`);
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());

  await using granted = await openGranted(options);
  const { host, workspace } = granted;
  await refuseUnfit(workspace);
  const { share, modelFile } = options;
  const runner = openRunner(host.supervisor);
  function connect(): Connection {
    if (modelFile !== undefined) return runner.connect(modelFile);
    try {
      return openModels({ store: host.store, secrets: NO_SECRETS, runner }).connect();
    } catch (error) {
      throw error instanceof Setback && error.kind === 'no-model' ? new Setback(error.kind, NO_MODEL) : error;
    }
  }

  const asking = { host, workspace, connect, share, signal: stop.signal, emit: reportRefusal };
  const { turn, halt } = await askOnce(text, asking).finally(runner.unload);
  const code = conclude(turn, share);
  process.exitCode = halt ? EXIT.refused : code;
}
