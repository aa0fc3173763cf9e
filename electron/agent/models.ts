import { z } from 'zod';
import { Failure } from '../../servers/kit/problem.ts';
import { type ModelSettings, ModelSpec, type Recipient, type ServerDraft } from '../contract/models.ts';
import { setting } from '../store/setting.ts';
import { baseUrlOf, modelId, recipientOf } from './address.ts';
import { discover, listModels } from './discovery.ts';
import { checkedKey, connectTo } from './providers.ts';
import type { Models, ModelsOptions } from './services.ts';
import { takeStep } from './step.ts';
import { Setback, troubleOf } from './trouble.ts';

/** A local server may first have to load the model. */
const TEST_PATIENCE_MS = 120_000;

const Saved = z.object({ models: z.array(ModelSpec), current: z.string().optional() });

const idOf = (spec: ModelSpec): string => modelId(recipientOf(spec));

/** A key is kept under its base URL, so there is no way to look one up for another address. */
const keyName = (server: ServerDraft): string => `model-key:${baseUrlOf(server)}`;

export function openModels({ store, secrets, env = process.env, record }: ModelsOptions): Models {
  const saved = setting(store, 'models', Saved, { models: [] });
  const storedKey = (server: ServerDraft): string => secrets.get(keyName(server)) ?? '';

  function find(id: string): ModelSpec {
    const spec = saved.get().models.find((each) => idOf(each) === id);
    if (!spec) throw new Failure('That model is no longer among the saved ones.');
    return spec;
  }

  function active(): ModelSpec | undefined {
    const { models, current } = saved.get();
    let spec = models.find((each) => idOf(each) === current);
    if (env.GATEHOUSE_MODEL_URL) {
      const baseUrl = baseUrlOf({ provider: 'compatible', baseUrl: env.GATEHOUSE_MODEL_URL.trim() });
      // A server with one model, such as llama.cpp, takes any name.
      spec = { model: 'default', ...(spec?.baseUrl === baseUrl && spec), provider: 'compatible', baseUrl };
    }
    return spec && { ...spec, model: env.GATEHOUSE_MODEL || spec.model };
  }

  /** A bad address in the environment is reported when a message is sent, and must not keep Settings shut. */
  function activeRecipient(): Recipient | undefined {
    try {
      const spec = active();
      return spec && recipientOf(spec);
    } catch {
      return undefined;
    }
  }

  function settings(): ModelSettings {
    const { models, current } = saved.get();
    return {
      models: models.map((spec) => ({
        ...spec,
        id: idOf(spec),
        remote: recipientOf(spec).remote,
        hasKey: storedKey(spec) !== '',
      })),
      current,
      active: activeRecipient(),
      overridden: Boolean(env.GATEHOUSE_MODEL_URL || env.GATEHOUSE_MODEL),
      keysLast: secrets.lasting,
    };
  }

  const others = (id: string): ModelSpec[] => saved.get().models.filter((each) => idOf(each) !== id);

  return {
    settings,
    save({ key, ...draft }) {
      const spec = { ...draft, baseUrl: baseUrlOf(draft) };
      if (key) secrets.set(keyName(spec), checkedKey(key));
      saved.set({ models: [...others(idOf(spec)), spec], current: idOf(spec) });
      return settings();
    },
    select(id) {
      saved.set({ ...saved.get(), current: idOf(find(id)) });
      return settings();
    },
    remove(id) {
      const name = keyName(find(id));
      const models = others(id);
      const { current } = saved.get();
      // No other model steps in: the user chooses who is sent their data.
      saved.set({ models, current: current === id ? undefined : current });
      if (!models.some((each) => keyName(each) === name)) secrets.delete(name);
      return settings();
    },
    discover: () => discover(env),
    available: async (server) => listModels(server.provider, baseUrlOf(server), server.key || storedKey(server)),

    async test({ key, ...spec }) {
      try {
        const connection = connectTo(spec, key || storedKey(spec));
        const { provider, model } = connection.recipient;
        const { failure } = await takeStep(connection, {
          prompt: [{ role: 'user', content: [{ type: 'text', text: 'Reply with the word OK.' }] }],
          // A model that cannot use tools is refused by its server now rather than at the first question.
          tools: [{ type: 'function', name: 'wait', inputSchema: { type: 'object', properties: {} } }],
          signal: AbortSignal.timeout(TEST_PATIENCE_MS),
          sending: (body) =>
            record?.({ kind: 'provider', provider, model, bytes: Buffer.byteLength(body), sources: [] }),
        });
        if (failure) throw failure;
        return { ok: true, message: `${model} answered.` };
      } catch (error) {
        return { ok: false, message: troubleOf(error).message };
      }
    },

    connect() {
      const spec = active();
      if (!spec) {
        throw new Setback('no-model', 'No model is set up yet. Choose one in Settings, or type /sql and a query.');
      }
      return connectTo(spec, env.GATEHOUSE_API_KEY?.trim() || storedKey(spec));
    },
  };
}
