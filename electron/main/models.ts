import type { modelsContract } from '../contract/model-settings.ts';
import type { Feature } from './desk.ts';

export const modelsFeature: Feature<typeof modelsContract> = ({ models }, emit) => {
  models.watch(emit.onChanged);
  return {
    settings: models.settings,
    save: (draft) => void models.save(draft),
    select: (id) => void models.select(id),
    remove: (id) => void models.remove(id),
    discover: models.discover,
    available: models.available,
    test: models.test,
  };
};
