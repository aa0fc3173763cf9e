import { CONNECTION_LOST, type ServerConfig } from '../../kit/protocol/connection.ts';

/** What can go wrong in connecting, in the same words for every engine. None quotes the password. */
export const connectionFaults = ({ user, password, database, tls }: ServerConfig) => ({
  lost: CONNECTION_LOST,
  silent: 'The server did not answer as a database of this kind does. Check the port and the kind of server.',
  late: 'The server did not answer the login within the time limit. Check its address and port, and your network.',
  password:
    password === ''
      ? `The server wants a password for "${user}". Give one.`
      : `The server refused the user "${user}" with this password. Check both.`,
  database: `The server has no database "${database}" that "${user}" may use. Check its name.`,
  busy: 'The server has too many connections. Try again later.',
  starting: 'The server is starting up or shutting down. The next call tries again.',
  noTls: 'The server does not offer TLS. Turn it on there or, on a network that you trust, add sslmode=disable.',
  needsTls: 'The server accepts this account only over TLS. Add sslmode=verify-full.',
  wrongName: `The server’s certificate is not for ${tls.host}. Connect by the name that it is for.`,
  expired: 'The server’s certificate has expired or is not valid yet. Have it renewed, or check this machine’s clock.',
  untrusted: 'The server’s certificate is not signed by a trusted authority. Give its CA file (sslrootcert=FILE).',
});

const BY_CODE = [
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'wrongName'],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, 'expired'],
  [/SELF_SIGNED|^UNABLE_TO_(VERIFY|GET_ISSUER)|^CERT_|^INVALID_(CA|PURPOSE)$/, 'untrusted'],
  [/^(ECONNRESET|EPIPE|ECONNREFUSED|ERR_STREAM_\w+)$/, 'lost'],
] as const;

/** The message for one of Node's socket or TLS error codes, if it is one. */
export function socketFault(code: unknown, config: ServerConfig): string | undefined {
  const fault = BY_CODE.find(([pattern]) => pattern.test(String(code)))?.[1];
  return fault && connectionFaults(config)[fault];
}
