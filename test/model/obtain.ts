import { existsSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { download } from '../../electron/agent/built-in/download.ts';
import { findOnHub, fromHub, hubAddress } from '../../electron/agent/built-in/hub.ts';
import { OFFERS } from '../../electron/agent/built-in/offers.ts';
import { convert } from './convert.ts';

const HUB = hubAddress(process.env);
const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gatehouse', 'test-models');
const FALLBACK = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';

async function converted(path) {
  const weights = join(FOLDER, 'model.safetensors');
  if (!existsSync(weights)) await download(await findOnHub(HUB, FALLBACK, 'model.safetensors'), weights);
  const json = async (name) => (await fromHub(`${HUB}/${FALLBACK}/resolve/main/${name}.json`, {})).json();
  const [config, tokenizer, { chat_template }] = await Promise.all(
    ['config', 'tokenizer', 'tokenizer_config'].map(json),
  );
  convert(weights, { config, tokenizer, template: chat_template }, `${path}.draft`);
  renameSync(`${path}.draft`, path);
  rmSync(weights);
  return path;
}

/** The path of Gatehouse's own default model or, where the hub withholds that, of a smaller one. Both are kept. */
export async function obtainModel() {
  const [{ id, repo, ending }] = OFFERS;
  const paths = [id, 'SmolLM2-1.7B-Instruct-Q8_0'].map((name) => join(FOLDER, `${name}.gguf`));
  const kept = paths.find(existsSync);
  if (kept) return kept;
  const file = await findOnHub(HUB, repo, ending).catch(({ message }) => console.log(`${repo}: ${message}`));
  console.log(`Downloading ${file ? repo : FALLBACK} to ${FOLDER}`);
  if (!file) return converted(paths[1]);
  await download(file, paths[0]);
  return paths[0];
}
