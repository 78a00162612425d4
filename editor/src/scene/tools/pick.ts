import { Vector3 } from "three";
import type { Point } from "../api";
import type { Pixel } from "../cameras/lens";
import { meetBody, meetSurface } from "../land/picking";
import { onSurface } from "../marks/footprint";
import type { Parts } from "../parts";
import { objectsIn, type WorldObject } from "../server";
import { between, offSegment, pointOf, toCentimetres } from "../space";

const RANGE_M = 14_000;
const WIDEST_QUERY_M = 2_000;

const isPlaced = ({ path, radius }: WorldObject) => !path && !radius;

export interface Pick {
  at: Point;
  height: number;
  place: Vector3;
  id: string | null;
  kind: string | null;
  parent?: string;
}

export function pickGround({ land, lens }: Parts, pixel: Pixel): Pick | null {
  const place = meetSurface(land, lens.rayThrough(pixel), RANGE_M);
  return place && { at: toCentimetres(pointOf(place)), height: place.y, place, id: null, kind: null };
}

/** The first thing under a pixel: a creature, an object, or the ground. */
export function pick(parts: Parts, pixel: Pixel): Pick | null {
  const ray = parts.lens.rayThrough(pixel);
  const ground = pickGround(parts, pixel);
  const range = (ground?.place.distanceTo(ray.origin) ?? RANGE_M) + 0.05;
  const body = meetBody(parts.land.shown, ray, range);
  const creature = parts.crowd.meet(ray, body?.distance ?? range);
  const [nearest, what] = [creature ?? body, creature?.actor.record ?? body?.body];
  if (!nearest || !what) return ground;
  const place = ray.at(nearest.distance, new Vector3());
  const parent = creature ? undefined : body?.body.parent;
  return { at: toCentimetres(pointOf(place)), height: place.y, place, id: what.id, kind: what.kind, parent };
}

/** Water and coarse land carry no ids, so what was clicked there is asked of the server. */
export async function lookUpAt(parts: Parts, pixel: Pixel, { at, place }: Pick): Promise<string | null> {
  const piece = parts.land.pieceAt(at);
  const isWater = (piece?.waterAt(at) ?? -Infinity) > (piece?.groundAt(at) ?? 0);
  if (!piece || (!piece.block.level && !isWater)) return null;
  const ray = parts.lens.rayThrough(pixel);
  const reach = piece.block.level ? 40 : 1;
  const box = [at[0] - reach, at[1] - reach, at[0] + reach, at[1] + reach];
  const found = await objectsIn(parts.world, box, {
    version: parts.version,
    kind: piece.block.level ? null : "river,lake",
  });
  const size = ({ attributes }: WorldObject, name: string, usual: number) => Number(attributes[name] ?? usual);
  const miss = (each: WorldObject) => {
    if (isPlaced(each)) {
      const foot = onSurface(parts, each.at);
      const top = foot.clone().setY(foot.y + size(each, "height", 7));
      const allowed = size(each, "width", 6) / 2 + 2 * parts.lens.metresAPixel(place);
      return piece.block.level ? Math.sqrt(ray.distanceSqToSegment(foot, top)) / allowed : Infinity;
    }
    if (!isWater || !["river", "lake"].includes(each.kind)) return Infinity;
    const legs = (each.path ?? []).map((to, index) => offSegment(at, each.path?.[index - 1] ?? to, to));
    const isOn = each.radius ? between(each.at, at) < 1.2 * each.radius : Math.min(...legs) < size(each, "width", 8);
    return isOn ? 0.99 : Infinity;
  };
  return found.filter((each) => miss(each) < 1).sort((a, b) => miss(a) - miss(b))[0]?.id ?? null;
}

/** The ids of all whose middle is in a box of the screen. */
export async function pickBox(parts: Parts, [x0, y0]: Pixel, [x1, y1]: Pixel): Promise<string[]> {
  const { land, lens, crowd } = parts;
  const holds = (place: Vector3) => {
    const pixel = lens.pixelOf(place);
    return !!pixel && (pixel[0] - x0) * (pixel[0] - x1) <= 0 && (pixel[1] - y0) * (pixel[1] - y1) <= 0;
  };
  const isHeld = (id: string) =>
    land.bodiesOf(id).every(({ bounds, piece }) => holds(bounds.getCenter(new Vector3()).add(piece.corner)));
  const ids = [
    ...land.shown.flatMap((piece) => piece.bodies.map(({ id }) => id)).filter(isHeld),
    ...crowd.drawn.filter((actor) => holds(actor.place)).map((actor) => actor.record.id),
  ];
  const corners = [x0, x1].flatMap((x) => [y0, y1].flatMap((y) => pickGround(parts, [x, y]) ?? []));
  if (corners.some(({ at }) => land.pieceAt(at)?.block.level)) {
    const edge = (axis: 0 | 1, side: number) => {
      const outermost = side * Math.max(...corners.map(({ at }) => side * at[axis]));
      return parts.rig.focus[axis] + side * Math.min(WIDEST_QUERY_M / 2, side * (outermost - parts.rig.focus[axis]));
    };
    const box = [edge(0, -1), edge(1, -1), edge(0, 1), edge(1, 1)] as const;
    const isBox = box[0] < box[2] && box[1] < box[3];
    const far = isBox ? await objectsIn(parts.world, box, { version: parts.version, limit: 10_000 }) : [];
    for (const each of far) if (isPlaced(each) && holds(onSurface(parts, each.at))) ids.push(each.id);
  }
  return [...new Set(ids)];
}
