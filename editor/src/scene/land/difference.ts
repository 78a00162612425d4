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

const HASH_BITS = 24;
const shapeHashes = new WeakMap<Shape, number>();

function lookOf({ parts }: Body): number {
  return parts.reduce((hash, { shape, matrix }) => {
    const own = shapeHashes.get(shape) ?? vertexHashes(shape).reduce(stir, 0);
    shapeHashes.set(shape, own);
    return (matrix?.elements ?? []).reduce((sum, value) => stir(sum, Math.round(value * 20)), stir(hash, own));
  }, 0);
}

function newVertices(before: Shape | null, after: Shape | null): Uint8Array {
  if (!after) return new Uint8Array();
  // A bit for each hash is many times quicker than a Set, and a rare collision only leaves a vertex untinted.
  const known = new Uint8Array(2 ** (HASH_BITS - 3));
  const byteOf = (hash: number) => hash >>> (35 - HASH_BITS);
  for (const hash of before ? vertexHashes(before) : [])
    known[byteOf(hash)] = (known[byteOf(hash)] as number) | (1 << (hash & 7));
  return new Uint8Array(vertexHashes(after).map((hash) => ~((known[byteOf(hash)] as number) >> (hash & 7)) & 1));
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
