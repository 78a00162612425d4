/** The one 3D view, and what it reports as signals. */
import { signal } from "@preact/signals";
import { createViewport } from "../scene";
import type { ViewportEvents } from "../scene/api";

export const view = createViewport(document.getElementById("stage") as HTMLElement);

export const pose = signal(view.pose);
export const cameraMode = signal(view.mode);
export const viewStatus = signal(view.status);
export const hovered = signal<ViewportEvents["hover"]>(null);
export const link = signal(view.live.link);
export const colleagues = signal(view.live.colleagues);
export const running = signal(false);

view.on("camera", (camera) => {
  pose.value = { ...camera.pose };
  cameraMode.value = camera.mode;
});
view.on("status", (status) => (viewStatus.value = { ...status }));
view.on("hover", (hover) => (hovered.value = hover));
view.live.on("link", (state) => (link.value = state));
view.live.on("colleagues", (people) => (colleagues.value = [...people]));
view.live.on("clock", (clock) => (running.value = clock.playing));
