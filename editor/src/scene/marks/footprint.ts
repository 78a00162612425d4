import { Box3, Vector3 } from "three";
import type { Point, Thing } from "../api";
import type { Parts } from "../parts";
import { between, circle, pointOf, spot } from "../space";

export interface Footprint {
  centre: Point;
  radius: number;
  line: readonly Point[];
  /** Where a label goes. */
  top: Vector3;
}

const SMALLEST_PIXELS = 7;

export const onSurface = ({ land, rig }: Parts, at: Point) => spot(at, land.surfaceAt(at) ?? rig.ground);

/** Where a thing is as it is drawn now. Null if only its id is known and it is not on screen. */
export function footprintOf(parts: Parts, thing: Pick<Thing, "id"> & Partial<Thing>): Footprint | null {
  const actor = parts.crowd.actors.get(thing.id);
  const bounds = actor?.isGrounded ? actor.bounds : new Box3();
  for (const body of parts.land.bodiesOf(thing.id)) bounds.union(body.bounds.clone().translate(body.piece.corner));
  const centre = actor?.at ?? thing.at ?? (bounds.isEmpty() ? null : pointOf(bounds.getCenter(new Vector3())));
  if (!centre) return null;
  const top = onSurface(parts, centre);
  if (thing.path) {
    const radius = thing.path.reduce((most, at) => Math.max(most, between(centre, at)), 0);
    return { centre, radius, line: thing.path, top };
  }
  const size = bounds.getSize(new Vector3());
  const own = thing.radius ?? 0.6 * Math.max(size.x, size.z, 1.4);
  const radius = Math.max(own, SMALLEST_PIXELS * parts.lens.metresAPixel(top));
  if (!thing.radius) top.y = Math.max(top.y, bounds.max.y);
  return { centre, radius, line: circle(centre, radius, radius > 20 ? 64 : 28), top };
}
