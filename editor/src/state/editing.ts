/** The typed edits that tools and the inspector make of the selection. */
import type { Attributes, Edit, Part, Point, WorldObject } from "../api/types";
import { centreOf, shifted, turned } from "../geometry";
import { kindOf } from "./catalogue";
import { edit } from "./conversation";
import { readSelection, select } from "./pointing";
import { mayEdit } from "./world";

/** The generator's own notes, such as a river's levels, hold only where the object stood. */
const COPIED = "color material species height width length depth elevation heading health tags faction".split(" ");
const COPY_GAP_M = 2;

/** Members go with their area, so they need no edit of their own. */
async function outermost(): Promise<WorldObject[]> {
  const objects = mayEdit.value ? await readSelection() : [];
  const ids = new Set(objects.map(({ id }) => id));
  return objects.filter(({ parent, avatar }) => !avatar && !(parent && ids.has(parent)));
}

async function editEach(editOf: (object: WorldObject) => Edit) {
  const edits = (await outermost()).map(editOf);
  return edits.length ? edit(...edits) : null;
}

export function updateSelection(fields: object) {
  return editEach(({ id }) => ({ op: "update", id, ...fields }));
}

export function lockSelection(locked: boolean) {
  return editEach(({ id }) => ({ op: "lock", id, locked }));
}

export async function removeSelection(): Promise<void> {
  const outcome = await editEach(({ id }) => ({ op: "remove", id }));
  if (outcome?.status === "applied") select([]);
}

export function moveSelection(by: Point) {
  return editEach(({ id, at }) => ({ op: "update", id, at: shifted(at, by) }));
}

export function turnSelection(by: number, about: Point) {
  return editEach(({ id, at, path, attributes }) => {
    if (path) return { op: "update", id, path: path.map((point) => turned(point, about, by)) };
    const heading = Math.round((Number(attributes.heading ?? 0) + by) * 10) / 10;
    return { op: "update", id, at: turned(at, about, by), attributes: { heading } };
  });
}

function copyOf(object: WorldObject, by: Point): Part {
  const { kind, at, path, radius } = object;
  const attributes: Attributes = Object.fromEntries(
    Object.entries(object.attributes).filter(([name]) => COPIED.includes(name)),
  );
  const shape = path ? { path: path.map((point) => shifted(point, by)) } : { at: shifted(at, by) };
  return { kind, ...shape, radius, attributes };
}

export async function duplicateSelection(): Promise<void> {
  const objects = await outermost();
  if (!objects.length) return;
  const widths = objects.map((each) => Number(each.attributes.width) || kindOf(each.kind)?.width || 0);
  const step = Math.max(...widths, ...objects.map(({ radius }) => 2 * (radius ?? 0))) + COPY_GAP_M;
  const copies = objects.map((object): Edit => {
    const { kind, name, at, attributes } = object;
    return kind === "group"
      ? { op: "place_prefab", name, at: shifted(at, [step, 0]), heading: attributes.heading ?? 0 }
      : { op: "create", ...copyOf(object, [step, 0]) };
  });
  const outcome = await edit(...copies);
  if (outcome?.status === "applied") select(outcome.created.slice(0, copies.length));
}

export async function savePrefab(name: string) {
  const objects = (await outermost()).filter(({ kind }) => kind !== "group");
  const [x, y] = centreOf(objects.map(({ at }) => at));
  return edit({ op: "save_prefab", name, parts: objects.map((object) => copyOf(object, [-x, -y])) });
}
