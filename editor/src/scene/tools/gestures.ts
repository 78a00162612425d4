import { Plane, Vector3 } from "three";
import type { Point, Sketch } from "../api";
import type { Pixel } from "../cameras/lens";
import type { Figure } from "../marks/drawing";
import type { Parts } from "../parts";
import { along, between, circle, simplified, toCentimetres, UP } from "../space";
import { pickBox, pickGround } from "./pick";

const DEGREES_A_PIXEL = 0.3;
const MOST_DABS = 400;

/** One drag of the pointer. */
export interface Gesture {
  move(pixel: Pixel, event: PointerEvent): void;
  /** The button was let go after a drag. */
  finish?(event: PointerEvent): void;
  /** The button was let go where it was pressed. By default that is a click. */
  tap?(event: PointerEvent): void;
  /** Comes last, also when the gesture is given up. */
  end?(): void;
  figures?(): Figure[];
}

export const isAdding = (event: MouseEvent) => event.shiftKey || event.ctrlKey || event.metaKey;

export function turningCamera({ rig }: Parts, from: Pixel): Gesture {
  let last = from;
  const rate = rig.mode === "orbit" ? DEGREES_A_PIXEL : DEGREES_A_PIXEL / 2;
  return {
    move(pixel) {
      rig.turn((pixel[0] - last[0]) * rate, (pixel[1] - last[1]) * rate);
      last = pixel;
    },
  };
}

/** The ground that was grabbed stays under the pointer. */
export function panning(parts: Parts, from: Pixel): Gesture {
  const { rig, lens } = parts;
  const level = new Plane(UP, -Math.min(pickGround(parts, from)?.height ?? rig.ground, lens.camera.position.y - 1));
  const offsetUnder = (pixel: Pixel) => {
    const ray = lens.rayThrough(pixel);
    // Near the horizon a pixel is worth kilometres, so the pull is bounded there.
    const reach = Math.min(ray.distanceToPlane(level) ?? Infinity, 5 * rig.pose.distance);
    return new Vector3().addScaledVector(ray.direction, reach);
  };
  let last = from;
  return {
    move(pixel) {
      const pull = offsetUnder(last).sub(offsetUnder(pixel));
      last = pixel;
      rig.isHeld = true;
      rig.moveTo([rig.pose.x + pull.x, rig.pose.y - pull.z]);
    },
    end() {
      if (!rig.isHeld) return;
      rig.aim();
      rig.isHeld = false;
      rig.lookAtGround();
    },
  };
}

export function boxing(parts: Parts, from: Pixel, container: HTMLElement): Gesture {
  const box = Object.assign(document.createElement("div"), { className: "scene-box" });
  let to = from;
  return {
    move(pixel) {
      to = pixel;
      container.append(box);
      const [left, top] = [Math.min(from[0], to[0]), Math.min(from[1], to[1])];
      const [width, height] = [Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])];
      for (const [side, pixels] of Object.entries({ left, top, width, height }))
        box.style.setProperty(side, `${pixels}px`);
    },
    finish(event) {
      void pickBox(parts, from, to).then((ids) =>
        parts.events.emit("box", { ids, add: event.ctrlKey || event.metaKey }),
      );
    },
    end: () => box.remove(),
  };
}

export function sketching(parts: Parts, from: Pixel, shape: Sketch["shape"], drawn: (sketch: Sketch) => void): Gesture {
  const first = pickGround(parts, from);
  let points: Point[] = first ? [first.at] : [];
  let tolerance = Infinity;
  const closed = (line: Point[]) => (shape === "outline" ? [...line, ...line.slice(0, 1)] : line);
  return {
    move(pixel) {
      const ground = pickGround(parts, pixel);
      if (!ground) return;
      points = [...points, ground.at];
      tolerance = Math.min(tolerance, 1.5 * parts.lens.metresAPixel(ground.place));
    },
    finish() {
      const line = simplified(points, tolerance);
      if (line.length >= (shape === "outline" ? 3 : 2)) drawn({ shape, points: closed(line) });
    },
    figures: () => [{ style: shape, line: closed(points) }],
  };
}

export function brushing(parts: Parts, from: Pixel, radius: number): Gesture {
  const first = pickGround(parts, from);
  const points: Point[] = [];
  const rings: Figure[] = [];
  const dab = (at: Point) => {
    points.push(toCentimetres(at));
    rings.push({ style: "dab", line: circle(at, radius, 24) });
  };
  const finish = (event: PointerEvent) => {
    if (first) parts.events.emit("brush", { points, radius, height: first.height, invert: event.shiftKey });
  };
  if (first) dab(first.at);
  return {
    move(pixel) {
      const at = pickGround(parts, pixel)?.at;
      for (let last = points.at(-1); at && last && points.length < MOST_DABS; last = points.at(-1)) {
        if (between(last, at) < radius / 2) break;
        dab(along(last, at, radius / 2 / between(last, at)));
      }
    },
    finish,
    tap: finish,
    figures: () => rings,
  };
}
