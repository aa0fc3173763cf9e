import { writeFileSync } from 'node:fs';
import { request as http } from 'node:http';
import { request as https } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { startGatehouse } from './gatehouse.ts';

export const ISSUER = 'https://login.example.com';
export const AUDIENCE = 'https://gatehouse.example.com/mcp';
export const SQL = { sql_exec: { allowed: true } };

/** A signing key. A claim that is given as undefined is left out of a token. */
export async function issuerKey(kid, alg = 'ES256') {
  const { privateKey, publicKey } = await generateKeyPair(alg);
  const usual = () => ({ iss: ISSUER, aud: AUDIENCE, exp: Math.floor(Date.now() / 1000) + 3600 });
  return {
    jwk: { ...(await exportJWK(publicKey)), kid },
    token: (claims) => new SignJWT({ ...usual(), ...claims }).setProtectedHeader({ alg, kid }).sign(privateKey),
  };
}

export const INITIALIZE = {
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};

/** One HTTP request. Unlike fetch, it lets a test set Host and Origin. */
export function send(url, { token, method = 'POST', body = INITIALIZE, headers, ...options } = {}) {
  const all = {
    Accept: 'application/json, text/event-stream',
    'Content-Type': 'application/json',
    ...(token && { Authorization: `Bearer ${token}` }),
    ...headers,
  };
  const { promise, resolve, reject } = Promise.withResolvers();
  (url.startsWith('https') ? https : http)(url, { method, headers: all, ...options }, (response) =>
    text(response).then((text) => resolve({ status: response.statusCode, headers: response.headers, text }), reject),
  )
    .on('error', reject)
    .end(method === 'POST' ? (typeof body === 'string' ? body : JSON.stringify(body)) : undefined);
  return promise;
}

/** The SDK's own client, connected with a token. */
export async function connect(url, token, capabilities = {}) {
  const client = new Client({ name: 'stock', version: '1' }, { capabilities });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
  await client.connect(transport);
  const call = async (name, args = {}, options = undefined) => {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: args },
      undefined,
      options,
    );
    return { text: content[0].text, ...structuredContent, isError };
  };
  return {
    client,
    transport,
    call,
    query: (sql, options) => call('run_query', { sql }, options),
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

/** `gatehouse serve` on a free port, with its policy, keys and data folder in `folder`. The caller stops it. */
export async function startGateway(folder, { policy, flags = [], key, env } = {}) {
  const signer = key ?? (await issuerKey('first'));
  const home = join(folder, 'home');
  const write = (name) => (content) =>
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  const [setPolicy, setKeys] = [write('policy.json'), write('jwks.json')];
  setPolicy(policy);
  setKeys({ keys: [signer.jwk] });

  const usual = [
    '--port',
    '0',
    '--policy',
    'policy.json',
    '--jwks',
    'jwks.json',
    '--issuer',
    ISSUER,
    '--audience',
    AUDIENCE,
  ];
  const { child, output, ended } = startGatehouse(['serve', ...usual, ...flags], { home, cwd: folder, env });
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', () => resolve(/http\S+/.exec(output.stdout)[0]));
    ended.then(({ code, stderr }) => reject(Object.assign(new Error(stderr), { code })));
  });
  const token = (sub, tenant, claims) => signer.token({ sub, tenant, ...claims });

  return {
    url,
    home,
    output,
    pid: child.pid,
    key: signer,
    setPolicy,
    setKeys,
    token,
    as: async (sub, tenant, claims) => connect(url, await token(sub, tenant, claims)),
    stop() {
      child.kill('SIGTERM');
      return ended;
    },
  };
}
