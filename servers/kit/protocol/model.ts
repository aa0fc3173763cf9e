import { z } from 'zod';

export const ModelConfig = z.strictObject({
  /** A GGUF file, or the first part of a split one. */
  path: z.string(),
  /** A model that was trained on fewer gets fewer. */
  contextTokens: z.int().positive(),
});
export type ModelConfig = z.infer<typeof ModelConfig>;

const Call = z.strictObject({
  type: z.literal('functionCall'),
  name: z.string(),
  params: z.unknown(),
  result: z.string(),
  failed: z.boolean(),
  /** False for a call that was made together with the one before. */
  startsNewChunk: z.boolean(),
});
export type Call = z.infer<typeof Call>;

/** A conversation in node-llama-cpp's form, where a call holds its own result. */
export const ModelRequest = z.strictObject({
  history: z.array(
    z.discriminatedUnion('type', [
      z.strictObject({ type: z.literal('system'), text: z.string() }),
      z.strictObject({ type: z.literal('user'), text: z.string() }),
      z.strictObject({ type: z.literal('model'), response: z.array(z.union([z.string(), Call])) }),
    ]),
  ),
  tools: z.array(z.strictObject({ name: z.string(), description: z.string().optional(), schema: z.unknown() })),
});
export type ModelRequest = z.infer<typeof ModelRequest>;

export const ReplyPiece = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), delta: z.string() }),
  z.strictObject({ type: z.literal('call'), name: z.string(), args: z.unknown() }),
  z.strictObject({ type: z.literal('end'), cut: z.boolean(), input: z.int(), output: z.int() }),
  /** The request leaves no room for a reply. It is not an error, which would cost the loaded model. */
  z.strictObject({ type: z.literal('full') }),
]);
export type ReplyPiece = z.infer<typeof ReplyPiece>;
