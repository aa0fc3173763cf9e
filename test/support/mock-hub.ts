import { hash } from 'node:crypto';
import { listen } from './mock-model.ts';

/**
 * Hugging Face on loopback, with one model file in every repository. It redirects to the file, as the hub does.
 * Set `serve` to change how the next requests for it are answered. `log` has each request's path and range.
 */
export async function mockHub(content) {
  const hub = {
    content,
    log: [],
    serve: (response, start) => response.writeHead(206).end(hub.content.subarray(start)),
  };
  const server = await listen(({ url, headers }, response) => {
    hub.log.push({ url, range: headers.range });
    if (url === '/stored') return hub.serve(response, Number(/\d+/.exec(headers.range)));
    if (url.endsWith('/resolve/main/Model-Q4_K_M.gguf')) return response.writeHead(302, { location: '/stored' }).end();
    if (!url.endsWith('/tree/main')) return response.writeHead(404).end();
    const lfs = { oid: hash('sha256', hub.content), size: hub.content.length };
    const files = [{ path: 'README.md' }, { path: 'Model-Q8_0.gguf', lfs }, { path: 'Model-Q4_K_M.gguf', lfs }];
    response.end(JSON.stringify(files));
  });
  return Object.assign(hub, server);
}
