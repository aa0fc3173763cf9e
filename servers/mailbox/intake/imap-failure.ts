import { Failure } from '../../kit/problem.ts';
import { type ImapAccess, PASSWORD_REFUSED } from '../../kit/protocol/mailbox.ts';

type ImapError = { code?: string; authenticationFailed?: boolean; tlsFailed?: boolean };

/** In our own words only. The library's errors quote the server, which can quote the password. */
export function imapFailure(error: unknown, { host, port, user }: ImapAccess): Failure {
  const { code = '', authenticationFailed, tlsFailed } = error as ImapError;
  const server = `${host}:${port}`;
  if (authenticationFailed)
    return new Failure(`${server} ${PASSWORD_REFUSED} for ${user}. Many providers want an app password for IMAP.`);
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return new Failure(`The certificate of ${server} is for another name, so the password was not sent.`);
  if (/CERT|SIGNATURE/.test(code))
    return new Failure(`The certificate of ${server} is not trusted (${code}), so the password was not sent.`);
  if (tlsFailed || /^ERR_SSL|^EPROTO$/.test(code))
    return new Failure(
      `${server} did not start TLS, so the password was not sent. TLS is usually on port 993, STARTTLS on 143.`,
    );
  if (/TIMEOUT/i.test(code))
    return new Failure(`${server} did not answer in time. Check the port and its kind of security.`);
  return new Failure(
    `The connection to ${server} failed or was closed. Check the server's name and port, and sync again.`,
  );
}
