/** Hooks that hold the state of a request. */
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/http";

export interface Loaded<Value> {
  /** The last answer, which stays while the next one loads. */
  value?: Value;
  failure?: string;
}

/** Loads whenever an input changes, after `restMs` without another change. An outdated answer is dropped. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[], restMs = 0): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      const news = await load().then(
        (value) => ({ value }),
        (error) => ({ failure: messageOf(error) }),
      );
      if (current) setLoaded(news);
    }, restMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, inputs);
  return loaded;
}

export function useAction() {
  const [state, setState] = useState<{ busy: boolean; failure?: string }>({ busy: false });
  async function run(act: () => Promise<unknown>): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await act();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, failure: messageOf(error) });
    }
  }
  return { ...state, run };
}
