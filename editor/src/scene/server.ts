/** The view's own reads of the server. */
import type { Creature } from "../live/api";
import type { Thing } from "./api";

export type Query = Record<string, string | number | null | undefined>;

export interface WorldObject extends Thing {
  kind: string;
  name?: string | null;
  attributes: Creature["attributes"];
  /** Only creatures have one. */
  animation?: string;
}

export const worldPath = (world: string, rest: string) => `v1/worlds/${encodeURIComponent(world)}/${rest}`;

export const sending = (method: string, body: object): RequestInit => ({
  method,
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

/** Throws an Error with the server's own account of the cause. */
export async function ask(path: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
  const given = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  const response = await fetch(given.length ? `${path}?${new URLSearchParams(given)}` : path, init);
  if (response.status < 400) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `the server answered ${response.status}`);
}

/** For extras that the view can do without: null on any failure. */
export function tryJson<Answer>(path: string, query: Query = {}, init: RequestInit = {}): Promise<Answer | null> {
  return ask(path, query, init)
    .then((response) => response.json())
    .catch(() => null);
}

export async function objectsIn(world: string, box: readonly number[], query: Query): Promise<WorldObject[]> {
  const bbox = box.map((edge) => edge.toFixed(2)).join();
  return (await tryJson<{ items: WorldObject[] }>(worldPath(world, "objects"), { bbox, ...query }))?.items ?? [];
}
