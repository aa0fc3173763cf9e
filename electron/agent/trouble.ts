import { APICallError } from '@ai-sdk/provider';
import { z } from 'zod';
import { Failure } from '../../servers/kit/problem.ts';
import type { Trouble, TroubleKind } from '../contract/chat.ts';
import type { Connection } from './connection.ts';

const MAX_QUOTE_CHARS = 300;

/** A failure of a kind that the window can offer a way out of. */
export class Setback extends Failure {
  readonly kind: TroubleKind;

  constructor(kind: TroubleKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export const contextFull = (): Setback =>
  new Setback(
    'context',
    "This does not fit the model's context. Shorten the message, ask for less at a time, or choose a model with a larger context and give its size in Settings.",
  );

/** What Gatehouse's own code threw. Any error but a `Failure` may quote data, so its text stays behind. */
export function troubleOf(error: unknown): Trouble {
  if (error instanceof Failure)
    return { kind: error instanceof Setback ? error.kind : 'other', message: error.message };
  console.error(error);
  return { kind: 'other', message: 'Gatehouse hit an unexpected error.' };
}

const FULL =
  /context.{0,20}(length|size|window)|prompt is too long|too many tokens|input token count|request.too.large/i;
const BAD_KEY = /api.key.{0,12}(not valid|invalid|expired)|(invalid|incorrect).{0,6}api.key/i;
const TOO_FAST = /rate.limit|quota|overloaded/i;

/** An error in the middle of a stream is the server's own JSON, not an `Error`. */
const Said = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
]);

function* causes(error: unknown): Generator<Error> {
  for (let link = error; link instanceof Error; link = link.cause) yield link;
}

const isConnectionError = (error: Error): boolean =>
  error.name === 'TimeoutError' ||
  /^(fetch failed|terminated)$/.test(error.message) ||
  (APICallError.isInstance(error) && error.statusCode === undefined);

export type Speaker = Pick<Connection, 'redact'> & { address: string };

/** A plain account of what a provider's library threw. The error itself holds the request, so it is never logged. */
export function setbackOf(error: unknown, speaker: Speaker): Failure {
  const chain = [...causes(error)];
  const own = chain.find((link) => link instanceof Failure);
  if (own) return own;
  const { host } = new URL(speaker.address);
  if (chain.some(isConnectionError)) {
    const root: NodeJS.ErrnoException | undefined = chain.at(-1);
    const cause = speaker.redact(typeof root?.code === 'string' ? root.code : (root?.message ?? ''));
    return new Setback(
      'network',
      `The connection to ${host} failed (${cause}). Check the network, the address, and that the server is running.`,
    );
  }
  const call = APICallError.isInstance(error) ? error : undefined;
  return refusalOf(call?.statusCode, Said.safeParse(error).data ?? '', speaker);
}

/** What a server's status and words come to. */
export function refusalOf(status: number | undefined, said: string, { address, redact }: Speaker): Setback {
  const { host } = new URL(address);
  // The server's words are left out here: they tend to quote part of the key.
  if (status === 401 || BAD_KEY.test(said)) {
    return new Setback('key', `${host} did not accept the API key. Check it in Settings, or in GATEHOUSE_API_KEY.`);
  }
  const quote = said && ` It said: ${redact(said).slice(0, MAX_QUOTE_CHARS)}`;
  if (status === 403) return new Setback('key', `${host} does not let this API key use the model.${quote}`);
  if (status === 429 || TOO_FAST.test(said)) {
    return new Setback('rate', `${host} is busy, or your rate limit or quota is used up. Wait, then retry.${quote}`);
  }
  if (status === 413 || FULL.test(said)) return contextFull();
  if (status === 404) {
    return new Setback(
      'other',
      `${host} does not know that model or path. Check the model's name, and the address, which often ends in /v1.${quote}`,
    );
  }
  return new Setback('other', `${host} could not answer${status ? ` (status ${status})` : ''}.${quote}`);
}
