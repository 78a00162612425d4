/** What "here", "this" and "along this" mean at the moment. */
import { batch, effect, signal } from "@preact/signals";
import { post } from "../api/http";
import type { Point, WorldObject } from "../api/types";
import type { Sketch } from "../scene/api";
import { view } from "./view";
import { pastVersion, route, shownVersion, worldId } from "./world";

export const MOST_SELECTED = 1000;

export const here = signal<Point | null>(null);
export const sketch = signal<Sketch | null>(null);
export const selectedIds = signal<readonly string[]>([]);
/** The selected objects, as last read from the server. */
export const selection = signal<readonly WorldObject[]>([]);

export async function lookUp(ids: readonly string[], preview?: string | null): Promise<WorldObject[]> {
  if (!ids.length) return [];
  const asked = { ids: ids.slice(0, MOST_SELECTED), version: pastVersion.peek(), preview };
  return (await post<{ items: WorldObject[] }>(route("/lookup"), asked)).items;
}

export function select(ids: readonly string[]): void {
  selectedIds.value = [...new Set(ids)].slice(0, MOST_SELECTED);
}

export function toggleSelected(id: string): void {
  const ids = selectedIds.value;
  select(ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id]);
}

let reads = 0;

/** Reads the selection afresh: creatures move without a new version. */
export async function readSelection(): Promise<readonly WorldObject[]> {
  const read = ++reads;
  const objects = await lookUp(selectedIds.peek()).catch(() => selection.peek());
  if (read === reads) selection.value = objects;
  return objects;
}

effect(() => {
  worldId.value;
  batch(() => {
    here.value = sketch.value = null;
    selectedIds.value = selection.value = [];
  });
});
effect(() => {
  selectedIds.value;
  shownVersion.value;
  readSelection();
});
effect(() => view.setHere(here.value));
effect(() => view.setSketch(sketch.value));
effect(() => view.setSelection(selection.value));
