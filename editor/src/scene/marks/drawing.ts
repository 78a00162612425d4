import type { Vector3 } from "three";
import type { Point } from "../api";
import type { Lens } from "../cameras/lens";
import type { Land } from "../land/land";
import { along, between, spot } from "../space";

const SVG = "http://www.w3.org/2000/svg";
const MOST_POINTS = 240;
const FAR_OFF_SCREEN = 20_000;

/** A line on the ground, or through places in the air. `style` names a class of scene.css. */
export type Figure = { style: string; color?: string } & ({ line: readonly Point[] } | { places: Vector3[] });

/** Lines over the picture, as SVG: sharp at any resolution of the 3D view, and redrawn without it. */
export class Drawing {
  readonly element = document.createElementNS(SVG, "svg");
  private draped = new WeakMap<readonly Point[], Vector3[]>();

  constructor(
    private readonly lens: Lens,
    private readonly land: Land,
  ) {
    this.element.setAttribute("aria-hidden", "true");
  }

  landChanged(): void {
    this.draped = new WeakMap();
  }

  show(figures: readonly Figure[], fallbackHeight: number): void {
    const { children } = this.element;
    while (children.length > figures.length) this.element.lastChild?.remove();
    figures.forEach((figure, index) => {
      const group = (children[index] ?? this.addGroup()) as SVGGElement;
      const places = "places" in figure ? figure.places : this.drape(figure.line, fallbackHeight);
      const number = (value: number) => Math.max(-FAR_OFF_SCREEN, Math.min(FAR_OFF_SCREEN, value)).toFixed(1);
      const runs = this.lens.trace(places).map((run) => `M${run.map((pixel) => pixel.map(number)).join("L")}`);
      update(group, "class", `figure-${figure.style}`);
      group.style.color = figure.color ?? "";
      for (const path of group.children) update(path, "d", runs.join(""));
    });
  }

  /** A dark casing under each line keeps it clear on snow and on water alike. */
  private addGroup(): SVGGElement {
    const group = document.createElementNS(SVG, "g");
    group.append(document.createElementNS(SVG, "path"), document.createElementNS(SVG, "path"));
    return this.element.appendChild(group);
  }

  private drape(line: readonly Point[], fallbackHeight: number): Vector3[] {
    const known = this.draped.get(line);
    if (known) return known;
    const legs = line.map((to, index) => ({ from: line[index - 1] ?? to, to }));
    const step = Math.max(2, legs.reduce((sum, { from, to }) => sum + between(from, to), 0) / MOST_POINTS);
    let height = fallbackHeight;
    const places = legs.flatMap(({ from, to }) => {
      const count = Math.max(1, Math.ceil(between(from, to) / step));
      return Array.from({ length: count }, (_, index) => {
        const at = along(from, to, (index + 1) / count);
        height = this.land.surfaceAt(at) ?? height;
        return spot(at, height);
      });
    });
    this.draped.set(line, places);
    return places;
  }
}

function update(element: Element, name: string, value: string): void {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}
