import { llamaMetadata, writeGguf } from './gguf.ts';

const TEMPLATE =
  "{% for message in messages %}{{'<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n'}}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";
const SPECIAL = ['<|im_start|>', '<|im_end|>'];
const WIDTH = 64;

/** A byte-level tokenizer spells each byte as a printable character. */
const printable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const UNPRINTABLE = BYTES.filter((byte) => !printable(byte));
const letter = (byte) => String.fromCharCode(printable(byte) ? byte : 256 + UNPRINTABLE.indexOf(byte));
const spelt = (text) => [...Buffer.from(text)].map(letter).join('');

/**
 * Writes a real GGUF model of a few hundred kilobytes, whose next token depends on the last alone. `after` maps a
 * token to the next ones, best first, and `otherwise` lists those that follow any other. A prompt ends in "\n".
 * Each of its `heads` takes 2 MiB of context. `tools` is whether its template speaks of any.
 */
export function tinyModel(path, { after, otherwise = ['<|im_end|>'], contextTokens = 8192, heads = 1, tools = true }) {
  const rules = [otherwise, ...Object.values(after)];
  const tokens = [...new Set([...SPECIAL, ...BYTES.map(letter), 'ĠĠ', ...rules.flat().map(spelt)])];
  const ruled = Object.keys(after).map(spelt);
  const embedding = new Float32Array(tokens.length * WIDTH);
  const output = new Float32Array(tokens.length * WIDTH);
  for (const [id, token] of tokens.entries()) embedding[id * WIDTH + ruled.indexOf(token) + 1] = 1;
  for (const [rule, next] of rules.entries()) {
    for (const [rank, token] of next.entries())
      output[tokens.indexOf(spelt(token)) * WIDTH + rule] = next.length - rank;
  }

  const tensor = (name, shape, values) => ({ name: `${name}.weight`, shape, type: 'f32', data: () => values });
  const ones = (name) => tensor(name, [WIDTH], new Float32Array(WIDTH).fill(1));
  const zeros = (name, from, to) => tensor(`blk.0.${name}`, [from, to], new Float32Array(from * to));
  const config = {
    num_hidden_layers: 1,
    max_position_embeddings: contextTokens,
    hidden_size: WIDTH,
    intermediate_size: WIDTH,
    head_dim: WIDTH,
    num_attention_heads: heads,
    num_key_value_heads: heads,
    rms_norm_eps: 1e-5,
    rope_theta: 10_000,
    bos_token_id: 0,
    eos_token_id: 1,
  };
  const template = tools ? `{# tools #}${TEMPLATE}` : TEMPLATE;
  writeGguf(path, llamaMetadata(config, { tokens, special: SPECIAL, merges: ['Ġ Ġ'], template }), [
    tensor('token_embd', [WIDTH, tokens.length], embedding),
    tensor('output', [WIDTH, tokens.length], output),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map(ones),
    ...['attn_q', 'attn_k', 'attn_v'].map((name) => zeros(name, WIDTH, WIDTH * heads)),
    zeros('attn_output', WIDTH * heads, WIDTH),
    ...['ffn_gate', 'ffn_up', 'ffn_down'].map((name) => zeros(name, WIDTH, WIDTH)),
  ]);
  return path;
}

/** A model that answers every message with these words. */
export const talker = (path, words = ['Hello', ' from', ' 这里.'], more = {}) =>
  tinyModel(path, {
    after: Object.fromEntries(words.map((word, at) => [words[at - 1] ?? '\n', [word]])),
    ...more,
  });
