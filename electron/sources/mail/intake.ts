import { IntakeStep } from '../../../servers/kit/protocol/mailbox.ts';
import type { SourceContext } from '../source.ts';
import { mailFolder } from './mailboxes.ts';
import { type Errand, mailPlan } from './plan.ts';

/** Runs a child that takes mail in. Each step is stored by the time that it is yielded. */
export async function* intakeSteps(
  { supervisor, tenant, home }: SourceContext,
  owner: string,
  errand: Errand,
  signal?: AbortSignal,
): AsyncGenerator<IntakeStep> {
  const server = supervisor.server({ server: 'mailbox', source: 'mailbox', tenant }, () =>
    mailPlan(owner, mailFolder(home, owner), errand),
  );
  try {
    yield* server.stream('intake', {}, IntakeStep, { signal });
  } finally {
    await server.close();
  }
}
