import { Ray, Vector3 } from "three";
import type { Point } from "../api";
import type { Land } from "../land/land";
import { floorAt, meetBody } from "../land/picking";
import { ahead, along, between, spot } from "../space";

const DEEPEST_WADE_M = 0.7;
const CHEST_M = 1.1;
const ELBOW_ROOM_M = 0.45;
const STRIDE_M = 0.5;
const PASSABLE = new Set(["bush", "flower", "field", "road", "trigger"]);

const isTooDeep = (land: Land, at: Point) => (land.surfaceAt(at) ?? 0) - (floorAt(land, at) ?? 0) > DEEPEST_WADE_M;

function mayStep(land: Land, from: Point, to: Point): boolean {
  const [start, end] = [floorAt(land, from), floorAt(land, to)];
  if (start === null || end === null) return false;
  if (isTooDeep(land, to) && !isTooDeep(land, from)) return false;
  const chest = spot(from, start + CHEST_M);
  const way = new Ray(
    chest,
    spot(to, end + CHEST_M)
      .sub(chest)
      .normalize(),
  );
  return !meetBody(land.piecesNear(from), way, between(from, to) + ELBOW_ROOM_M, ({ kind }) => !PASSABLE.has(kind));
}

/** As far toward the goal as a walker gets, sliding along walls and deep water. */
export function walk(land: Land, from: Point, goal: Point): Point {
  const strides = Math.ceil(between(from, goal) / STRIDE_M);
  const [dx, dy] = along([0, 0], [goal[0] - from[0], goal[1] - from[1]], 1 / strides);
  let at = from;
  for (let stride = 0; stride < strides; stride++) {
    const [x, y] = at;
    const tries: Point[] = [
      [x + dx, y + dy],
      [x + dx, y],
      [x, y + dy],
    ];
    at = tries.find((to) => between(at, to) > 1e-4 && mayStep(land, at, to)) ?? at;
  }
  return at;
}

/** The nearest place under the open sky and out of deep water, or the place itself if there is none close by. */
export function standingRoom(land: Land, near: Point): Point {
  for (let index = 0; index < 200; index++) {
    const at = ahead(near, index * 137.5, 2.2 * Math.sqrt(index));
    const height = 300;
    const above = new Ray(spot(at, (floorAt(land, at) ?? 0) + CHEST_M + height), new Vector3(0, -1, 0));
    if (!isTooDeep(land, at) && !meetBody(land.piecesNear(at), above, height)) return at;
  }
  return near;
}
