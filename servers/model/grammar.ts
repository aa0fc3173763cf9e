import type { GbnfJsonSchema } from 'node-llama-cpp';

/** The part of JSON Schema that tools' arguments use. */
export type Shape = {
  type?: string;
  description?: string;
  enum?: string[];
  items?: Shape;
  minItems?: number;
  properties?: Record<string, Shape>;
  required?: string[];
};

/**
 * A tool's arguments as a grammar can hold them. A grammar makes every property required, so an optional one may be
 * null instead. Upper limits are left to the gate: a grammar spells out each repetition.
 */
export function grammarOf({ type, description, enum: values, items, minItems, ...object }: Shape): GbnfJsonSchema {
  if (values) return { enum: values, description };
  if (type === 'array') return { type, description, minItems, items: items && grammarOf(items) };
  if (type !== 'object') return { type, description } as GbnfJsonSchema;
  const properties = Object.entries(object.properties ?? {}).map(([name, shape]) => [
    name,
    object.required?.includes(name)
      ? grammarOf(shape)
      : { oneOf: [{ type: 'null' }, grammarOf({ ...shape, description: undefined })], description: shape.description },
  ]);
  return { type, description, properties: Object.fromEntries(properties) };
}

/** The arguments that the model gave, without the optional ones that it left out. */
export const withoutNulls = (args: unknown): unknown =>
  Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null));
