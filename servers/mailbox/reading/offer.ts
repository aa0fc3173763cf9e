import { accessSync, constants } from 'node:fs';
import type { MailboxState } from '../../kit/protocol/mailbox.ts';
import { TOOL_ARGS } from '../../kit/protocol/tools.ts';
import { type Offer, tool } from '../../kit/server.ts';
import { readEmail } from './read-email.ts';
import { searchEmails } from './search-emails.ts';
import { openShelf } from './shelf.ts';

function canWrite(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function readingOffer(folder: string, owner: string): Offer {
  const shelf = openShelf(folder, owner);
  return {
    tools: {
      search_emails: tool(TOOL_ARGS.search_emails, (args, { bounds }) => searchEmails(shelf, args, bounds)),
      read_email: tool(TOOL_ARGS.read_email, (args, { bounds }) => readEmail(shelf, args.email_id, bounds)),
    },
    methods: { state: (): MailboxState => ({ messages: shelf.count(), writable: canWrite(folder) }) },
  };
}
