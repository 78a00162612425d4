import { effect, type Signal, signal } from "@preact/signals";

/** A signal that outlives the page, where the browser allows storage. */
export function kept<Value>(name: string, usual: Value): Signal<Value> {
  const key = `worldwright.${name}`;
  const value = signal(stored(key, usual));
  effect(() => {
    const text = JSON.stringify(value.value);
    try {
      localStorage.setItem(key, text);
    } catch {
      // Storage is full or forbidden, so the value lasts as long as the page.
    }
  });
  return value;
}

function stored<Value>(key: string, usual: Value): Value {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? usual;
  } catch {
    return usual;
  }
}
