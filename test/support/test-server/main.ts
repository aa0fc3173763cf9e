// A server that tries what it is told to, for testing the supervisor and the sandbox from inside.
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { connect } from 'node:net';
import { z } from 'zod';
import { serve } from '../../../servers/kit/mcp-serve.ts';
import { tool } from '../../../servers/kit/server.ts';

const deeds = {
  echo: (text) => text,
  read: (path) => readFileSync(path, 'utf8'),
  list: (path) => readdirSync(path),
  write: (path) => writeFileSync(path, 'changed') ?? 'written',
  process: () => ({ env: process.env, argv: process.argv }),
  async connect(target) {
    const socket = connect(target);
    const [greeting] = await once(socket, 'data');
    socket.destroy();
    return String(greeting);
  },
  print: (text) => process.stdout.write(text) && new Promise(() => {}),
  async flood({ fd, text }) {
    const stream = fd === 1 ? process.stdout : process.stderr;
    const block = text.repeat(Math.ceil(65_536 / text.length));
    for (;;) if (!stream.write(block)) await once(stream, 'drain');
  },
  spin(marker) {
    if (marker) writeFileSync(marker, '');
    for (;;);
  },
  die() {
    writeSync(2, 'last words');
    process.exit(7);
  },
  hoard() {
    // Bounded, so that a broken cap fails the test and spares the machine.
    const kept = Array.from({ length: 20 }, () => Buffer.alloc(2 ** 24, 1));
    while (kept.length > 0);
  },
  large: (size) => 'x'.repeat(size),
};

await serve({
  name: 'test',
  config: z.unknown(),
  open(config) {
    setInterval(() => {}, 1000);
    return {
      tools: {
        config: tool(z.object({}), () => ({ text: JSON.stringify(config) })),
        crash: tool(z.object({}), () => {
          throw new Error('a secret in an unexpected error');
        }),
        try: tool(z.object({ deed: z.string(), on: z.unknown().optional() }), async ({ deed, on }) => {
          try {
            return { text: JSON.stringify(await deeds[deed](on)) };
          } catch (error) {
            return { text: JSON.stringify({ error: error.code }) };
          }
        }),
      },
      streams: { items: (items) => items.map((size) => '汉'.repeat(size)) },
    };
  },
});
