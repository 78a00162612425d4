/** Hooks that hold the state of a request. */
import { useEffect, useState } from "preact/hooks";
import { isPassing, messageOf } from "../api/http";

const RETRY_MS = 4000;

export interface Loaded<Value> {
  /** The last answer, which stays while the next one loads. */
  value?: Value;
  failure?: string;
}

/**
 * Loads whenever an input changes, after `restMs` without another change, and tries again while the server is away.
 * An outdated answer is dropped.
 */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[], restMs = 0): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    let current = true;
    let timer = setTimeout(async function attempt() {
      try {
        const value = await load();
        if (current) setLoaded({ value });
      } catch (error) {
        if (current) setLoaded({ failure: messageOf(error) });
        if (current && isPassing(error)) timer = setTimeout(attempt, RETRY_MS);
      }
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
