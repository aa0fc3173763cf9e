import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';

/** Has a server listen on a free port of loopback. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      return new Promise((done) => server.close(done));
    },
  };
}

/** Ids are counted, so that two runs of one script send the same requests. */
function responseTo(
  { text, call, args = {}, calls = call ? [{ call, args }] : [], error, status = 500, ...rest },
  number,
) {
  if (error) return { error: { message: error }, status };
  const toolCalls = calls.map((each, at) => ({
    id: `call_${number}_${at}`,
    name: each.call,
    arguments: typeof each.args === 'string' ? each.args : JSON.stringify(each.args ?? {}),
  }));
  return { ...rest, ...(text !== undefined && { content: text }), ...(toolCalls.length > 0 && { toolCalls }) };
}

/**
 * A model server on loopback that speaks all four wire formats. Each request takes the next step of the script:
 * `{text}`, `{call, args}` (`args` as a string is sent raw), `{calls: [...]}`, `{error, status}`, `{hang: true}`, or a
 * function, perhaps async, from the request in OpenAI's form to one of those. Close it when done.
 */
export async function mockModel(steps = []) {
  let script = [...steps];
  let log = [];
  const closing = Promise.withResolvers();
  const mock = new LLMock({ host: '127.0.0.1', port: 0, logLevel: 'silent' });
  mock.addFixture({
    match: { predicate: () => true },
    async response(asked) {
      const next = script.shift() ?? { error: 'The script has no more steps.' };
      const step = typeof next === 'function' ? await next(asked) : next;
      return responseTo(step.hang ? await closing.promise : step, log.length);
    },
  });
  await mock.start();

  // aimock's own journal holds requests translated and cut, so the bytes are noted on their way to it.
  const front = await listen(async (incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const bytes = await buffer(incoming).catch(() => Buffer.alloc(0));
    const raw = bytes.toString();
    if (raw) log.push({ path, headers, raw, body: JSON.parse(raw) });
    request(mock.url + path, { method, headers, agent: false }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    )
      .on('error', () => outgoing.destroy())
      .end(bytes);
  });
  const url = `${front.origin}/v1`;

  return {
    origin: front.origin,
    url,
    /** Makes this the model, and the only place where discovery looks. */
    env: { GATEHOUSE_MODEL_URL: url, GATEHOUSE_MODEL: 'mock', OLLAMA_HOST: front.origin, GATEHOUSE_LM_STUDIO_URL: url },
    /** Starts over, with a new script and an empty log. */
    script(next) {
      script = [...next];
      log = [];
    },
    /** `{path, headers, raw, body}` of each request to the model, oldest first. */
    requests: () => log,
    async close() {
      closing.resolve({ text: '' });
      await front.close();
      await mock.stop();
    },
  };
}
