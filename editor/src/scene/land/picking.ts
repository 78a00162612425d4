import { Ray, Vector3 } from "three";
import type { Point } from "../api";
import { pointOf, spot } from "../space";
import type { Land } from "./land";
import type { Body, Piece } from "./piece";
import { distanceTo } from "./shape";

const DOWN = new Vector3(0, -1, 0);
const DECKS = new Set(["bridge", "dock"]);
/** Round a point, so that a rail or a post is not taken for the floor. */
const FOOTHOLDS: Point[] = [
  [0, 0],
  [0.3, 0.1],
  [-0.1, 0.3],
  [-0.25, -0.25],
];

/** Where the ray first meets the ground or its water. */
export function meetSurface(land: Land, ray: Ray, range: number): Vector3 | null {
  const place = new Vector3();
  const clearance = (distance: number) => {
    const height = land.surfaceAt(pointOf(ray.at(distance, place)));
    return height === null ? null : place.y - height;
  };
  let [above, below] = [0, 0];
  for (let gap = clearance(0); gap === null || gap > 0; gap = clearance(below)) {
    above = below;
    // Half the clearance cannot step through any slope of less than about 45 degrees.
    below += Math.max(0.25, 0.004 * below, gap === null ? 8 : gap / 2);
    if (below > range) return null;
  }
  for (let halving = 0; halving < 14; halving++) {
    const middle = (above + below) / 2;
    if ((clearance(middle) ?? 1) > 0) above = middle;
    else below = middle;
  }
  return ray.at(below, place);
}

export function meetBody(
  pieces: readonly Piece[],
  ray: Ray,
  range: number,
  counts: (body: Body) => boolean = () => true,
): { body: Body; distance: number } | null {
  let nearest: { body: Body; distance: number } | null = null;
  for (const piece of pieces) {
    if (!piece.bodies.length || !ray.intersectsBox(piece.bounds)) continue;
    const local = new Ray(ray.origin.clone().sub(piece.corner), ray.direction);
    for (const body of piece.bodies) {
      if (!counts(body) || !local.intersectsBox(body.bounds)) continue;
      const distance = Math.min(...body.parts.map((part) => distanceTo(part, local)));
      if (distance < (nearest?.distance ?? range)) nearest = { body, distance };
    }
  }
  return nearest;
}

const decksOf = new WeakMap<Piece, boolean>();
const isDeck = (body: Body) => DECKS.has(body.kind);

/** The height that feet rest at: on a bridge or a dock if there is one, else on the ground. */
export function floorAt(land: Land, at: Point): number | null {
  const ground = land.groundAt(at);
  const pieces = land.piecesNear(at).filter((piece) => {
    if (!decksOf.has(piece)) decksOf.set(piece, piece.bodies.some(isDeck));
    return decksOf.get(piece);
  });
  if (ground === null || !pieces.length) return ground;
  const top = Math.max(...pieces.map(({ bounds }) => bounds.max.y)) + 1;
  const heights = FOOTHOLDS.flatMap(([dx, dy]) => {
    const met = meetBody(pieces, new Ray(spot([at[0] + dx, at[1] + dy], top), DOWN), top - ground, isDeck);
    return met ? [top - met.distance] : [];
  });
  return heights.length > 1 ? Math.min(...heights) : ground;
}
