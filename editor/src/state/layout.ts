/** Which panel and which dialog are open. */
import { effect, signal } from "@preact/signals";
import { view } from "./view";
import { worldId } from "./world";

export type DialogName = "worlds" | "people" | "help";

/** The title of an entry of PANELS. */
export const openPanel = signal<string | null>(null);
export const openDialog = signal<DialogName | null>(null);
export const overlay = signal(false);

export function togglePanel(name: string): void {
  openPanel.value = openPanel.value === name ? null : name;
}

effect(() => {
  worldId.value;
  view.setOverlay(overlay.value);
});
