import type { Body, Piece } from "./piece";
import { type Shape, stir, vertexHashes } from "./shape";

/** How a block looks different in one state of the world than in another. */
export interface Difference {
  /** New in the later piece, or changed. */
  come: Body[];
  /** Of the earlier piece: removed, or moved away. */
  gone: Body[];
  /** A flag for each vertex of the later piece. */
  land: { backdrop: Uint8Array; water: Uint8Array };
}

const shapeHashes = new WeakMap<Shape, number>();

function lookOf({ parts }: Body): number {
  return parts.reduce((hash, { shape, matrix }) => {
    const own = shapeHashes.get(shape) ?? vertexHashes(shape).reduce(stir, 0);
    shapeHashes.set(shape, own);
    return (matrix?.elements ?? []).reduce((sum, value) => stir(sum, Math.round(value * 20)), stir(hash, own));
  }, 0);
}

function newVertices(before: Shape | null, after: Shape | null): Uint8Array {
  const known = new Set(before ? vertexHashes(before) : []);
  return Uint8Array.from(after ? vertexHashes(after) : [], (hash) => (known.has(hash) ? 0 : 1));
}

export function differenceOf(before: Piece, after: Piece): Difference {
  const byId = (piece: Piece) => new Map(piece.bodies.map((body) => [body.id, body]));
  const [earlier, later] = [byId(before), byId(after)];
  const sideways = (a: Body, b: Body) => Math.hypot(a.bounds.min.x - b.bounds.min.x, a.bounds.min.z - b.bounds.min.z);
  const lacking = (bodies: Body[], twins: Map<string, Body>, isSame: (a: Body, b: Body) => boolean) =>
    bodies.filter((body) => {
      const twin = twins.get(body.id);
      return !twin || !isSame(body, twin);
    });
  return {
    come: lacking(after.bodies, earlier, (a, b) => lookOf(a) === lookOf(b)),
    gone: lacking(before.bodies, later, (a, b) => sideways(a, b) < 2),
    land: { backdrop: newVertices(before.backdrop, after.backdrop), water: newVertices(before.water, after.water) },
  };
}
