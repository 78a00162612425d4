/** Numbers and names as the page writes them. */
import type { Point } from "./api/types";

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** "spawn_point" as "Spawn point". */
export function title(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");
}

export function nameOf(thing: { name?: string | null; kind: string }): string {
  return thing.name || title(thing.kind);
}

export function position([x, y]: Point): string {
  return `${Math.round(x) || 0}, ${Math.round(y) || 0}`;
}

export function metres(length: number): string {
  return length < 1000 ? `${Math.round(length)} m` : `${Number((length / 1000).toFixed(1))} km`;
}

export function megabytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${WHOLE.format(bytes / 1e6)} MB`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${WHOLE.format(count)} ${count === 1 ? noun : plural}`;
}

export function moment(iso: string): string {
  const date = new Date(iso);
  return (date.toDateString() === new Date().toDateString() ? TIME : WHEN).format(date);
}

/** Any attribute's value on one line. */
export function shown(value: unknown): string {
  if (value == null) return "none";
  if (typeof value === "number") return String(Number(value.toFixed(2)));
  if (Array.isArray(value))
    return Array.isArray(value[0]) ? counted(value.length, "point") : value.map(shown).join(", ");
  if (typeof value !== "object") return String(value);
  const given = Object.entries(value).filter(([, each]) => each != null);
  return given.map(([name, each]) => `${name} ${shown(each)}`).join("; ");
}
