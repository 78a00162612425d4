import "./scene.css";
import type { Viewport } from "./api";
import { Director } from "./director";
import { inspect } from "./inspection";
import { View } from "./viewport";

/** Fills the container, for as long as the page lives. */
export function createViewport(container: HTMLElement): Viewport {
  const director = new Director(container);
  const viewport = new View(director);
  Object.assign(window, { worldwright: { scene: inspect(director), viewport } });
  return viewport;
}
