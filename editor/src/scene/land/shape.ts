import { Box3, type Matrix4, type Ray, Vector3 } from "three";

/** How a vertex is drawn. It rides in the fourth channel of its paint, so that one draw call takes them all. */
export const Surface = { lit: 0, decal: 1, glow: 2, skirt: 3 } as const;

/** Triangles, three vertices each. */
export interface Shape {
  positions: Float32Array;
  /** Linear red, green and blue, and a Surface; for water, its opacity. */
  paints: Uint16Array;
}

export interface Placed {
  shape: Shape;
  matrix: Matrix4 | null;
}

export const vertexCount = (shape: Shape) => shape.positions.length / 3;

export function transformInto(target: Float32Array, start: number, source: Float32Array, matrix: Matrix4): void {
  const place = new Vector3();
  for (let at = 0; at < source.length; at += 3) {
    place.fromArray(source, at).applyMatrix4(matrix);
    place.toArray(target, start + at);
  }
}

/** One shape of many, in their order. */
export function merged(parts: readonly Placed[]): Shape {
  const vertices = parts.reduce((sum, { shape }) => sum + vertexCount(shape), 0);
  const whole = {
    positions: new Float32Array(3 * vertices),
    paints: new Uint16Array(4 * vertices),
  };
  let first = 0;
  for (const { shape, matrix } of parts) {
    if (matrix) transformInto(whole.positions, 3 * first, shape.positions, matrix);
    else whole.positions.set(shape.positions, 3 * first);
    whole.paints.set(shape.paints, 4 * first);
    first += vertexCount(shape);
  }
  return whole;
}

/** The ground's only upright triangles are those of its skirt. */
export function flagSkirts({ positions, paints }: Shape): void {
  const isShared = (at: number) => positions[at] === positions[at + 3] && positions[at] === positions[at + 6];
  for (let first = 0; first < positions.length / 3; first += 3) {
    if (!isShared(3 * first) && !isShared(3 * first + 2)) continue;
    for (let corner = first; corner < first + 3; corner++) paints[4 * corner + 3] = Surface.skirt;
  }
}

const knownBounds = new WeakMap<Shape, Box3>();

export function boundsOf({ shape, matrix }: Placed): Box3 {
  const box = knownBounds.get(shape) ?? new Box3().setFromArray(shape.positions);
  knownBounds.set(shape, box);
  return matrix ? box.clone().applyMatrix4(matrix) : box.clone();
}

/** How far along the ray it first meets the shape's outside, or Infinity. */
export function distanceTo({ shape: { positions }, matrix }: Placed, ray: Ray): number {
  const local = matrix ? ray.clone().applyMatrix4(matrix.clone().invert()) : ray;
  const [a, b, c, hit] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  let nearest = Infinity;
  for (let at = 0; at < positions.length; at += 9) {
    a.fromArray(positions, at);
    b.fromArray(positions, at + 3);
    c.fromArray(positions, at + 6);
    if (!local.intersectTriangle(a, b, c, true, hit)) continue;
    nearest = Math.min(nearest, (matrix ? hit.applyMatrix4(matrix) : hit).distanceTo(ray.origin));
  }
  return nearest;
}

/** A hash of each vertex's place and paint. */
export function vertexHashes({ positions, paints }: Shape): Int32Array {
  const words = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const hashes = new Int32Array(positions.length / 3);
  for (let vertex = 0; vertex < hashes.length; vertex++) {
    let hash = 0;
    for (let axis = 0; axis < 3; axis++) {
      hash = stir(stir(hash, words[3 * vertex + axis] as number), paints[4 * vertex + axis] as number);
    }
    hashes[vertex] = hash;
  }
  return hashes;
}

export function stir(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}
