import type { Point } from "./api/types";

export type Box = readonly [number, number, number, number];

export function distance(from: Point, to: Point): number {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/** To the centimetre, as the record keeps places. */
export function tidy([x, y]: Point): Point {
  return [Math.round(x * 100) / 100, Math.round(y * 100) / 100];
}

export function shifted([x, y]: Point, [east, north]: Point): Point {
  return tidy([x + east, y + north]);
}

/** Clockwise, as headings run. */
export function turned([x, y]: Point, about: Point, degrees: number): Point {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  const [east, north] = [x - about[0], y - about[1]];
  return shifted(about, [east * cos + north * sin, north * cos - east * sin]);
}

export function boxOf(points: readonly Point[]): Box {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export function centreOf(points: readonly Point[]): Point {
  const [x0, y0, x1, y1] = boxOf(points);
  return tidy([(x0 + x1) / 2, (y0 + y1) / 2]);
}

export function snapped([x, y]: Point, step: number): Point {
  return [Math.round(x / step) * step, Math.round(y / step) * step];
}
