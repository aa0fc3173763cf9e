import { ImapFlow } from 'imapflow';
import type { ImapAccess } from '../../kit/protocol/mailbox.ts';
import type { Arrival, Bookmark } from './arrival.ts';
import { imapFailure } from './imap-failure.ts';
import { MAX_RAW_BYTES, wholeMessage } from './lines.ts';

const UIDS_A_FETCH = 200;
const SILENCE_MS = 60_000;
const LEFT_OUT = ['\\Junk', '\\Trash'];

type Recall = (folder: string) => Bookmark | undefined;

function clientFor({ socket, host, port, security, user, password, authorities }: ImapAccess): ImapFlow {
  const client = new ImapFlow({
    host,
    port,
    secure: security === 'tls',
    // Never left open, which would let whoever is on the path strip the upgrade.
    doSTARTTLS: security === 'starttls',
    // The bytes go to the relay, and the certificate is still checked against `host`.
    tls: { path: socket, ca: authorities },
    auth: { user, pass: password },
    logger: false,
    disableAutoIdle: true,
    socketTimeout: SILENCE_MS,
  });
  // The command in hand fails too, and is reported.
  client.on('error', () => {});
  return client;
}

/** The server has refused one command, and the connection is still good for the next. */
function requireUsable(client: ImapFlow, error: unknown): void {
  if (!client.usable) throw error;
}

/** Gives whether the server sent all of them. After a refusal it asks one by one, so that a message costs only itself. */
async function* fetchAll(client: ImapFlow, folder: string, uids: number[]): AsyncGenerator<Arrival, boolean> {
  const wanted = new Set(uids);
  try {
    const parts = { source: { maxLength: MAX_RAW_BYTES + 1 }, internalDate: true };
    for await (const { uid, source, internalDate } of client.fetch(uids.join(), parts, { uid: true })) {
      if (!source || !wanted.delete(uid)) continue;
      const delivered = internalDate instanceof Date ? internalDate.toUTCString() : internalDate;
      yield { kind: 'message', where: `${folder}, UID ${uid}`, raw: await wholeMessage([source]), delivered };
    }
  } catch (error) {
    requireUsable(client, error);
  }
  let complete = true;
  for (const uid of wanted) {
    if (uids.length > 1) complete = (yield* fetchAll(client, folder, [uid])) && complete;
    else {
      complete = false;
      yield {
        kind: 'broken',
        where: `${folder}, UID ${uid}`,
        reason: 'The server did not send it. The next sync asks again.',
      };
    }
  }
  return complete;
}

async function* inFolder(client: ImapFlow, path: string, folder: string, recall: Recall): AsyncGenerator<Arrival> {
  // EXAMINE, under which a server changes no flag.
  const { uidValidity, exists } = await client.mailboxOpen(path, { readOnly: true });
  const validity = String(uidValidity);
  const mark = recall(folder);
  // Under a new UIDVALIDITY the old numbers mean nothing. All is fetched again, and what is known is not added.
  const last = mark?.validity === validity ? mark.uid : 0;
  const found = exists === 0 ? [] : await client.search({ uid: `${last + 1}:*` }, { uid: true });
  if (!Array.isArray(found)) throw new Error('The search failed.');
  const uids = found.filter((uid) => uid > last).toSorted((a, b) => a - b);
  let complete = true;
  for (let at = 0; at < uids.length; at += UIDS_A_FETCH) {
    const some = uids.slice(at, at + UIDS_A_FETCH);
    complete = (yield* fetchAll(client, path, some)) && complete;
    if (complete) yield { kind: 'bookmark', bookmark: { folder, validity, uid: Math.max(...some) } };
  }
}

/** The mail on a server that has come since the last sync. It changes nothing there. */
export async function* onServer(access: ImapAccess, recall: Recall): AsyncGenerator<Arrival> {
  const client = clientFor(access);
  try {
    await client.connect();
    for (const { path, flags, specialUse = '' } of await client.list()) {
      if (flags.has('\\Noselect') || flags.has('\\NonExistent') || LEFT_OUT.includes(specialUse)) continue;
      try {
        yield* inFolder(client, path, JSON.stringify([access.host, access.port, access.user, path]), recall);
      } catch (error) {
        requireUsable(client, error);
        yield { kind: 'broken', where: path, reason: 'The server would not open this folder.' };
      }
    }
    await client.logout();
  } catch (error) {
    throw imapFailure(error, access);
  } finally {
    client.close();
  }
}
