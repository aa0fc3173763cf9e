import { type DependencyList, useCallback, useEffect, useEffectEvent, useState } from 'react';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Listens to an event of the bridge for as long as the component is mounted. */
export function useEvent<Payload>(
  subscribe: (listener: (payload: Payload) => void) => () => void,
  listener: (payload: Payload) => void,
): void {
  const heard = useEffectEvent(listener);
  useEffect(() => subscribe((payload) => heard(payload)), [subscribe]);
}

export type Loaded<Value> = { value?: Value; problem?: string; reload(): void };

/** Loads at mounting and when `keys` change. The last value stays until the next arrives. */
export function useLoad<Value>(load: () => Promise<Value>, keys: DependencyList = []): Loaded<Value> {
  const [state, setState] = useState<{ value?: Value; problem?: string }>({});
  const [round, setRound] = useState(0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists what `load` depends on
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ value }),
      (error) => wanted && setState({ problem: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [round, ...keys]);

  return { ...state, reload: useCallback(() => setRound((count) => count + 1), []) };
}

export type Action = { busy: boolean; problem?: string; run(work: () => Promise<unknown>): Promise<void> };

/** The state of something that the user set off, for a form that shows its own failure. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  const run = useCallback(async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, problem: messageOf(error) });
    }
  }, []);
  return { ...state, run };
}

/** Loads at mounting, and again at each event. */
export function useReloading<Value>(
  load: () => Promise<Value>,
  changed: (listener: () => void) => () => void,
): Loaded<Value> {
  const loaded = useLoad(() => load());
  useEvent<void>(changed, loaded.reload);
  return loaded;
}
