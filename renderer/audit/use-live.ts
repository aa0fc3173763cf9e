import { useEffect, useEffectEvent, useState } from 'react';
import { gatehouse } from '../bridge.ts';
import { type Loaded, messageOf } from '../ui/hooks.ts';

/**
 * Loads when `key` changes, and again when the record does. A change waits for the load under way, so that a busy
 * record cannot starve a slow search. `stale` says that the value is still that of an earlier key.
 */
export function useLive<Value>(load: () => Promise<Value>, key = ''): Loaded<Value> & { stale: boolean } {
  const [state, setState] = useState<{ key?: string; value?: Value; problem?: string }>({});
  const [round, setRound] = useState(0);
  const ask = useEffectEvent(load);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round is a reason to load again
  useEffect(() => {
    let wanted = true;
    let waiting = 0;
    async function refresh() {
      if (++waiting > 1) return;
      while (wanted && waiting > 0) {
        waiting = 1;
        const loaded = await ask().then(
          (value) => ({ value }),
          (error) => ({ problem: messageOf(error) }),
        );
        if (wanted) setState({ key, ...loaded });
        waiting--;
      }
    }
    const stop = gatehouse.audit.onChange(refresh);
    void refresh();
    return () => {
      wanted = false;
      stop();
    };
  }, [key, round]);

  return { value: state.value, problem: state.problem, stale: state.key !== key, reload: () => setRound(round + 1) };
}
