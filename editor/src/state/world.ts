/** The open world, and the version of it that is on screen. */
import { computed, signal } from "@preact/signals";
import type { World } from "../api/types";
import { view } from "./view";

export const world = signal<World | null>(null);
export const worldId = computed(() => world.value?.id ?? null);
export const newestVersion = signal(0);
/** Null for the present. */
export const pastVersion = signal<number | null>(null);
export const shownVersion = computed(() => pastVersion.value ?? newestVersion.value);

export const isViewer = computed(() => world.value?.role === "viewer");
export const mayEdit = computed(() => world.value !== null && !isViewer.value && pastVersion.value === null);

/** The address of one of the open world's routes. */
export function route(suffix = ""): string {
  return `v1/worlds/${encodeURIComponent(worldId.peek() ?? "")}${suffix}`;
}

export function reachVersion(version: number): void {
  newestVersion.value = Math.max(newestVersion.peek(), version);
}

export function showVersion(version: number | null): void {
  pastVersion.value = version !== null && version < newestVersion.value ? version : null;
  view.showVersion(pastVersion.value);
}

view.live.on("clock", (clock) => reachVersion(clock.version));
view.live.on("edit", (edit) => reachVersion(edit.version));
