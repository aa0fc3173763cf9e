import { z } from 'zod';

/** A wall said no. The message tells the caller what to change; the call is recorded as `deny`. */
export class Refusal extends Error {
  readonly rule: string;

  constructor(rule: string, message: string) {
    super(message);
    this.rule = rule;
  }
}

/** Something allowed went wrong. The message names the cause and is fit to show; a call is recorded as `error`. */
export class Failure extends Error {}

/** A refusal or a failure, as it crosses a pipe. */
export const Problem = z.object({ message: z.string(), rule: z.string().optional() });
export type Problem = z.infer<typeof Problem>;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Any other error may quote data or paths that the caller should not see, so its text stays behind. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Refusal) return { message: error.message, rule: error.rule };
  return { message: error instanceof Failure ? error.message : 'Gatehouse hit an unexpected error.' };
}

export const fromProblem = ({ message, rule }: Problem): Refusal | Failure =>
  rule === undefined ? new Failure(message) : new Refusal(rule, message);
