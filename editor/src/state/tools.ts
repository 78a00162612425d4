/** The tool in hand, and what a click or a drag with it does to the world. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { Edit, Kind, Prefab } from "../api/types";
import { centreOf, tidy } from "../geometry";
import type { Tool, ViewportEvents } from "../scene/api";
import { edit } from "./conversation";
import { moveSelection, turnSelection } from "./editing";
import { here, select, selectedIds, selection, sketch, toggleSelected } from "./pointing";
import { view } from "./view";
import { mayEdit, worldId } from "./world";

export type ToolName = "select" | "box" | "stroke" | "outline" | "place" | "brush";
export type BrushMode = "raise" | "lower" | "level" | "paint";

export const toolName = signal<ToolName>("select");
export const held = signal<Kind | Prefab | null>(null);
export const areaRadius = signal(40);
export const brush = signal({ mode: "raise" as BrushMode, radius: 16, strength: 3, biome: "beach" });
/** Counts finished drawings, so that the command bar can take the keyboard after each. */
export const drawings = signal(0);

export function hold(thing: Kind | Prefab): void {
  batch(() => {
    held.value = thing;
    if ("family" in thing && thing.family === "area") areaRadius.value = thing.radius;
  });
}

const tool = computed((): Tool => {
  const [name, thing] = [toolName.value, held.value];
  if (name === "brush") return { name, radius: brush.value.radius };
  if (name !== "place") return { name };
  if (!thing) return { name: "select" };
  if ("parts" in thing) {
    return { name, kind: "group", parts: thing.parts.flatMap(({ at, ...part }) => (at ? [{ ...part, at }] : [])) };
  }
  if (thing.family === "line") return { name: "stroke" };
  return { name, kind: thing.name, radius: thing.family === "area" ? areaRadius.value : undefined };
});

function dabs({ points, radius, height, invert }: ViewportEvents["brush"]): Edit[] {
  const { mode, strength, biome } = brush.value;
  // Dabs half a radius apart overlap, and their falloffs add up to about two.
  const rise = (strength / Math.min(2, points.length)) * ((mode === "lower") === invert ? 1 : -1);
  const does = {
    raise: { op: "raise_ground", rise },
    lower: { op: "raise_ground", rise },
    level: { op: "level_ground", height: Number(height.toFixed(2)) },
    paint: { op: "paint_ground", biome },
  }[mode];
  return points.map((at) => ({ ...does, at: tidy(at), radius }));
}

/** A refused drag must not leave the handles where they were dropped. */
function restoreHandles(): void {
  view.setSelection(selection.value);
}

view.on("click", ({ at, id, add }) => {
  batch(() => {
    here.value = at;
    if (!add) sketch.value = null;
    if (!add) select(id ? [id] : []);
    else if (id) toggleSelected(id);
  });
});
view.on("box", ({ ids, add }) => {
  select(add ? [...selectedIds.value, ...ids] : ids);
  if (toolName.value === "box") toolName.value = "select";
});
view.on("sketch", (drawn) => {
  const thing = held.value;
  if (toolName.value === "place" && thing) {
    edit({ op: "create", kind: thing.name, path: drawn.points.map(tidy) }).then(() => view.setSketch(sketch.value));
    return;
  }
  batch(() => {
    sketch.value = drawn;
    here.value = drawn.shape === "outline" ? centreOf(drawn.points) : (drawn.points.at(-1) ?? null);
    toolName.value = "select";
    drawings.value += 1;
  });
});
view.on("place", ({ at, heading }) => {
  const thing = held.value;
  if (!thing) return;
  if ("parts" in thing) edit({ op: "place_prefab", name: thing.name, at: tidy(at), heading });
  else if (thing.family === "area") edit({ op: "create", kind: thing.name, at: tidy(at), radius: areaRadius.value });
  else edit({ op: "create", kind: thing.name, at: tidy(at), attributes: { heading } });
});
view.on("brush", (stroke) => edit(...dabs(stroke)));
view.on("move", ({ by }) => moveSelection(by).then((outcome) => outcome?.status === "applied" || restoreHandles()));
view.on("turn", ({ by, about }) =>
  turnSelection(by, about).then((outcome) => outcome?.status === "applied" || restoreHandles()),
);

effect(() => {
  worldId.value;
  view.setTool(tool.value);
});
effect(() => {
  if (!mayEdit.value) toolName.value = "select";
});
effect(() => {
  worldId.value;
  held.value = null;
});
