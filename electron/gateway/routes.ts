import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { TOO_LARGE } from '../../servers/kit/mcp-transport.ts';
import { toProblem } from '../../servers/kit/problem.ts';
import { MAX_MESSAGE_BYTES } from '../../servers/kit/protocol/call.ts';
import type { Policy } from '../contract/policy.ts';
import { callsPerMinute } from '../policy/terms.ts';
import { load } from './load.ts';
import { exchange, sessionOf } from './mcp-exchange.ts';
import { pace } from './pace.ts';
import { checkProtocol } from './protocol.ts';
import type { RefusalLog } from './refusal-log.ts';
import { Rejection } from './rejection.ts';
import type { RequestIds } from './request-ids.ts';
import type { Sessions } from './sessions.ts';
import type { Site } from './site.ts';
import { checkTenant, type Identity } from './tenant.ts';
import { checkToken, type Trust } from './token.ts';

export const ENDPOINT = '/mcp';
const METADATA = '/.well-known/oauth-protected-resource';

export type RouteParts = {
  trust: Trust;
  site: Site;
  policy(): Policy;
  sessions: Sessions;
  requestIds: RequestIds;
  refusals: RefusalLog;
  draining(): boolean;
  now(): number;
};

type Env = { Bindings: HttpBindings; Variables: { subject?: string; identity: Identity } };

function bodyBytes({ req }: Context<Env>): number | undefined {
  return req.header('Transfer-Encoding') === undefined ? Number(req.header('Content-Length') ?? 0) : undefined;
}

export function routes({ trust, site, policy, sessions, requestIds, refusals, draining, now }: RouteParts): Hono<Env> {
  const app = new Hono<Env>();
  const keepPace = pace(now);
  const carry = load();
  const originOf = ({ req, env }: Context<Env>): string | undefined =>
    site.originOf(req.header('Host'), env.incoming.socket);
  const addressOf = (c: Context<Env>, path: string): string =>
    `${originOf(c) ?? site.own(c.env.incoming.socket.localPort)}${path}`;

  app.get('/health', (c) => (draining() ? c.text('draining', 503) : c.text('ok')));
  app.on('GET', [METADATA, `${METADATA}${ENDPOINT}`], (c) =>
    c.json({
      resource: addressOf(c, ENDPOINT),
      authorization_servers: [trust.issuer],
      bearer_methods_supported: ['header'],
    }),
  );

  // All below this, a path that does not exist included, is behind the three checks.
  app.use(async (c, next) => {
    const { headers } = c.req.raw;
    const bearer = await checkToken(c.req.header('Authorization'), trust, addressOf(c, `${METADATA}${ENDPOINT}`));
    c.set('subject', bearer.subject);
    const inForce = policy();
    keepPace(bearer.subject, callsPerMinute(inForce));
    const claimId = (id: string): boolean => requestIds.claim(bearer, id);
    checkProtocol(headers, { origin: originOf(c), demands: inForce.gateway, claimId });
    const identity = checkTenant(bearer, headers, inForce);
    c.set('identity', identity);

    if (draining()) throw new Rejection(503, 'draining', 'The gateway is shutting down.', { 'Retry-After': '5' });
    using _ = carry(identity, bodyBytes(c));
    await next();
  });

  const tooLarge = (): never => {
    throw new Rejection(413, 'size', TOO_LARGE, { Connection: 'close' });
  };
  app.post(ENDPOINT, bodyLimit({ maxSize: MAX_MESSAGE_BYTES, onError: tooLarge }), (c) =>
    exchange(c.req.raw, c.var.identity, sessions),
  );
  app.delete(ENDPOINT, async (c) => {
    await sessions.end(sessionOf(c.req.raw, c.var.identity, sessions));
    return c.body(null, 204);
  });
  // The gateway sends nothing unasked, so it has no stream to open. Every stock client asks, so that is no refusal.
  app.all(ENDPOINT, (c) => c.body(null, 405, { Allow: 'POST, DELETE' }));
  app.notFound(() => {
    throw new Rejection(404, 'route', `The MCP endpoint is ${ENDPOINT}.`);
  });

  app.onError((error, c) => {
    const { message: reason, rule = 'error' } = toProblem(error);
    const { status, headers } = error instanceof Rejection ? error : { status: 500 as const, headers: {} };
    if (status === 500) console.error(error);
    const peer = c.var.subject ?? c.env.incoming.socket.remoteAddress ?? 'unknown';
    refusals.add({ rule, reason, peer, tenant: (c.var.identity as Identity | undefined)?.tenant });
    return c.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message: reason } }, status, headers);
  });
  return app;
}
