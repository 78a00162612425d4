/** Draws a small picture of a model without WebGL, so that a palette of seventy needs no second context. */
import { Box2, Box3, Color, Euler, Triangle, Vector2, Vector3 } from "three";
import type { Shape } from "../scene/land/shape";

const TOWARD_VIEWER = new Euler(0.5, Math.PI - 0.6, 0);
const SUN = new Vector3(-0.45, 0.75, 0.5).normalize();
const FULL_PAINT = 0xffff;
const FILLED_SHARE = 0.92;

/** In pixels from the bottom left, with z toward the viewer. */
function cornersInPicture(positions: Float32Array, size: number): Vector3[] {
  const corners = Array.from({ length: positions.length / 3 }, (_, index) =>
    new Vector3().fromArray(positions, 3 * index).applyEuler(TOWARD_VIEWER),
  );
  const bounds = new Box3().setFromPoints(corners);
  const [middle, extent] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  const scale = (FILLED_SHARE * size) / Math.max(extent.x, extent.y);
  return corners.map((corner) =>
    corner
      .sub(middle)
      .multiplyScalar(scale)
      .addScalar(size / 2),
  );
}

/** Twice the area of the triangle from an edge to a point; negative on its outer side. */
function side(from: Vector3, to: Vector3, x: number, y: number): number {
  return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

export function drawModel({ positions, paints }: Shape, size: number): ImageData {
  const picture = new ImageData(size, size);
  const nearest = new Float32Array(size * size).fill(-Infinity);
  const corners = cornersInPicture(positions, size);
  for (let first = 0; first < corners.length; first += 3) {
    const [a, b, c] = corners.slice(first, first + 3) as [Vector3, Vector3, Vector3];
    const area = side(a, b, c.x, c.y);
    if (area <= 0) continue;
    const light = 0.55 + 0.85 * Math.max(0, Triangle.getNormal(a, b, c, new Vector3()).dot(SUN));
    const color = new Color()
      .fromArray(paints, 4 * first)
      .multiplyScalar(light / FULL_PAINT)
      .convertLinearToSRGB();
    const pixel = [...color.toArray(), 1].map((channel) => 255 * channel);
    const { min, max } = new Box2().setFromPoints([a, b, c].map(({ x, y }) => new Vector2(x, y)));
    for (let y = Math.ceil(min.y); y <= max.y; y++) {
      for (let x = Math.ceil(min.x); x <= max.x; x++) {
        const [ofA, ofB, ofC] = [side(b, c, x, y), side(c, a, x, y), side(a, b, x, y)];
        const [depth, at] = [(ofA * a.z + ofB * b.z + ofC * c.z) / area, (size - 1 - y) * size + x];
        if (Math.min(ofA, ofB, ofC) < 0 || depth <= (nearest[at] ?? Infinity)) continue;
        nearest[at] = depth;
        picture.data.set(pixel, 4 * at);
      }
    }
  }
  return picture;
}
