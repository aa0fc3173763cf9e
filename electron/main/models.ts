import type { modelsContract } from '../contract/model-settings.ts';
import type { Feature } from './desk.ts';

export const modelsFeature: Feature<typeof modelsContract> = ({ models }, emit) => {
  const announcing =
    <Payload>(change: (payload: Payload) => unknown) =>
    (payload: Payload): void => {
      change(payload);
      emit.onChanged();
    };

  return {
    settings: models.settings,
    save: announcing(models.save),
    select: announcing(models.select),
    remove: announcing(models.remove),
    discover: models.discover,
    available: models.available,
    test: models.test,
  };
};
