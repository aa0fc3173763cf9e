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

const tensor = (name, shape, values) => ({ name, shape, type: 'f32', data: () => values });
const ones = (name) => tensor(`${name}.weight`, [WIDTH], new Float32Array(WIDTH).fill(1));
const zeros = (name, ...shape) => tensor(name, shape, new Float32Array(shape.reduce((a, b) => a * b)));
const weights = (layer, names, ...shape) => names.map((name) => zeros(`blk.${layer}.${name}.weight`, ...shape));
const FEED_FORWARD = ['ffn_gate', 'ffn_up', 'ffn_down'];

const llama = (metadata, heads) => [
  metadata,
  [
    ...['blk.0.attn_norm', 'blk.0.ffn_norm'].map(ones),
    ...weights(0, ['attn_q', 'attn_k', 'attn_v'], WIDTH, WIDTH * heads),
    ...weights(0, ['attn_output'], WIDTH * heads, WIDTH),
    ...weights(0, FEED_FORWARD, WIDTH, WIDTH),
  ],
];

/** The architecture of the default models: a recurrent layer, whose state cannot be wound back, then attention. */
export const qwen35 = (metadata) => [
  {
    ...Object.fromEntries(Object.entries(metadata).map(([key, value]) => [key.replace(/^llama/, 'qwen35'), value])),
    'general.architecture': 'qwen35',
    'qwen35.block_count': 2,
    'qwen35.full_attention_interval': 2,
    'qwen35.rope.dimension_sections': [11, 11, 10, 0],
    'qwen35.ssm.conv_kernel': 4,
    'qwen35.ssm.inner_size': WIDTH,
    'qwen35.ssm.state_size': WIDTH,
    'qwen35.ssm.time_step_rank': 1,
    'qwen35.ssm.group_count': 1,
  },
  [
    ...[0, 1].flatMap((layer) => weights(layer, ['attn_norm', 'post_attention_norm'], WIDTH)),
    ...weights(0, [...FEED_FORWARD, 'attn_gate', 'ssm_out'], WIDTH, WIDTH),
    ...weights(0, ['attn_qkv'], WIDTH, WIDTH * 3),
    ...weights(0, ['ssm_conv1d'], 4, WIDTH * 3),
    ...weights(0, ['ssm_alpha', 'ssm_beta'], WIDTH, 1),
    ...weights(0, ['ssm_norm'], WIDTH),
    ...['blk.0.ssm_dt.bias', 'blk.0.ssm_a'].map((name) => zeros(name, 1)),
    ...weights(1, [...FEED_FORWARD, 'attn_k', 'attn_v', 'attn_output'], WIDTH, WIDTH),
    ...weights(1, ['attn_q'], WIDTH, WIDTH * 2),
    ...weights(1, ['attn_q_norm', 'attn_k_norm'], WIDTH),
  ],
];

/**
 * Writes a real GGUF model of a few hundred kilobytes, whose next token depends on the last alone. `after` maps a
 * token to the next ones, best first, and `otherwise` lists those that follow any other. A prompt ends in "\n".
 * Each of its `heads` takes 2 MiB of context. `tools` is whether its template speaks of any.
 */
export function tinyModel(
  path,
  { after, otherwise = ['<|im_end|>'], contextTokens = 8192, heads = 1, tools = true, architecture = llama },
) {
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
  const common = llamaMetadata(config, { tokens, special: SPECIAL, merges: ['Ġ Ġ'], template });
  const [metadata, layers] = architecture(common, heads);
  writeGguf(path, metadata, [
    tensor('token_embd.weight', [WIDTH, tokens.length], embedding),
    tensor('output.weight', [WIDTH, tokens.length], output),
    ones('output_norm'),
    ...layers,
  ]);
  return path;
}

/** A model that answers every message with these words. */
export const talker = (path, words = ['Hello', ' from', ' 这里.'], more = {}) =>
  tinyModel(path, {
    after: Object.fromEntries(words.map((word, at) => [words[at - 1] ?? '\n', [word]])),
    ...more,
  });
