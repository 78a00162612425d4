import type { Shape } from "./shape";

const CELLS = 32;
const SLACK = 1e-4;

/** The height of a sheet of triangles at any point, found through a grid of buckets. */
export class Relief {
  private readonly buckets: number[][] = Array.from({ length: CELLS * CELLS }, () => []);

  constructor(
    private readonly shape: Shape,
    private readonly size: number,
  ) {
    const { positions } = shape;
    const cell = (corner: number, axis: number) => this.cell(Math.abs(positions[3 * corner + axis] as number));
    for (let first = 0; first < positions.length / 3; first += 3) {
      const [x0, x1, x2] = [cell(first, 0), cell(first + 1, 0), cell(first + 2, 0)];
      const [y0, y1, y2] = [cell(first, 2), cell(first + 1, 2), cell(first + 2, 2)];
      for (let y = Math.min(y0, y1, y2); y <= Math.max(y0, y1, y2); y++) {
        for (let x = Math.min(x0, x1, x2); x <= Math.max(x0, x1, x2); x++) this.buckets[y * CELLS + x]?.push(first);
      }
    }
  }

  /** From the sheet's south-west corner. Null where it has no triangle. */
  at(east: number, north: number): number | null {
    const { positions } = this.shape;
    const read = (corner: number, axis: number) => positions[3 * corner + axis] as number;
    for (const a of this.buckets[this.cell(north) * CELLS + this.cell(east)] ?? []) {
      const [x, z] = [east - read(a, 0), -north - read(a, 2)];
      const [bx, bz] = [read(a + 1, 0) - read(a, 0), read(a + 1, 2) - read(a, 2)];
      const [cx, cz] = [read(a + 2, 0) - read(a, 0), read(a + 2, 2) - read(a, 2)];
      const area = bx * cz - cx * bz;
      if (!area) continue; // a skirt
      const [b, c] = [(x * cz - cx * z) / area, (bx * z - x * bz) / area];
      if (b < -SLACK || c < -SLACK || b + c > 1 + SLACK) continue;
      return (1 - b - c) * read(a, 1) + b * read(a + 1, 1) + c * read(a + 2, 1);
    }
    return null;
  }

  private cell(metres: number): number {
    return Math.max(0, Math.min(CELLS - 1, Math.floor((metres / this.size) * CELLS)));
  }
}
