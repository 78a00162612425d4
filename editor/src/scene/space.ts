/**
 * The scene's axes are +X east, +Y up and -Z north, in the world's own metres.
 *
 * Those are doubles, and no shader ever sees them: vertices count from an anchor close by, and three.js subtracts the
 * camera from that anchor in double precision. So the origin floats with the camera, and nothing jitters far out.
 */
import { MathUtils, Vector3 } from "three";
import type { Point } from "./api";

export const TILE_M = 128;
export const REGION_M = 1024;
export const WORLD_LIMIT_M = 10_000_000;
export const UP = new Vector3(0, 1, 0);

export const spot = (at: Point, height: number) => new Vector3(at[0], height, -at[1]);
export const pointOf = (place: Vector3): Point => [place.x, -place.z];
export const between = (a: Point, b: Point) => Math.hypot(b[0] - a[0], b[1] - a[1]);
export const compass = (degrees: number) => MathUtils.euclideanModulo(degrees, 360);
export const bearing = (from: Point, to: Point) => MathUtils.radToDeg(Math.atan2(to[0] - from[0], to[1] - from[1]));
/** The shorter way round, in degrees clockwise. */
export const turnBetween = (from: number, to: number) => compass(to - from + 180) - 180;
export const toCentimetres = (at: Point): Point => [Math.round(at[0] * 100) / 100, Math.round(at[1] * 100) / 100];

export function ahead(from: Point, heading: number, metres: number): Point {
  const angle = MathUtils.degToRad(heading);
  return [from[0] + Math.sin(angle) * metres, from[1] + Math.cos(angle) * metres];
}

export const along = (a: Point, b: Point, share: number): Point => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
];

export const turned = (at: Point, about: Point, degrees: number) =>
  ahead(about, bearing(about, at) + degrees, between(about, at));

export const square = (x: number, y: number, side: number): Point[] => [
  [x, y],
  [x + side, y],
  [x + side, y + side],
  [x, y + side],
  [x, y],
];

export const circle = (centre: Point, radius: number, corners = 48) =>
  Array.from({ length: corners + 1 }, (_, index) => ahead(centre, (360 * index) / corners, radius));

function nearestBetween(at: Point, a: Point, b: Point): Point {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const share = ((at[0] - a[0]) * dx + (at[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  return along(a, b, MathUtils.clamp(share, 0, 1));
}

export const offSegment = (at: Point, a: Point, b: Point) => between(at, nearestBetween(at, a, b));

export const nearestOn = (line: readonly Point[], at: Point) =>
  line
    .map((corner, index) => nearestBetween(at, corner, line[index + 1] ?? corner))
    .reduce((best, each) => (between(at, each) < between(at, best) ? each : best));

/** Douglas and Peucker's thinning. */
export function simplified(points: readonly Point[], tolerance: number): Point[] {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || points.length < 3) return [...points];
  const offsets = points.map((at) => offSegment(at, first, last));
  const worst = offsets.indexOf(Math.max(...offsets));
  if ((offsets[worst] ?? 0) <= tolerance) return [first, last];
  const [head, tail] = [points.slice(0, worst + 1), points.slice(worst)].map((part) => simplified(part, tolerance));
  return [...(head ?? []).slice(0, -1), ...(tail ?? [])];
}
