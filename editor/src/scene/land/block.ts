import type { Point } from "../api";
import { TILE_M } from "../space";

export const TOP_LEVEL = 5;

/** A square of 2^level tiles a side: a node of the quadtree that the server meshes. */
export class Block {
  readonly size: number;
  readonly x: number;
  readonly y: number;
  readonly key: string;

  constructor(
    readonly level: number,
    readonly column: number,
    readonly row: number,
  ) {
    this.size = TILE_M * 2 ** level;
    this.x = column * this.size;
    this.y = row * this.size;
    this.key = `${level}/${column}/${row}`;
  }

  static holding([x, y]: Point, level: number): Block {
    const size = TILE_M * 2 ** level;
    return new Block(level, Math.floor(x / size), Math.floor(y / size));
  }

  /** Every block that holds the point, finest first. */
  static over(at: Point): Block[] {
    return Array.from({ length: TOP_LEVEL + 1 }, (_, level) => Block.holding(at, level));
  }

  get centre(): Point {
    return [this.x + this.size / 2, this.y + this.size / 2];
  }

  quarters(): Block[] {
    return [0, 1, 2, 3].map((at) => new Block(this.level - 1, 2 * this.column + (at & 1), 2 * this.row + (at >> 1)));
  }

  distanceTo([x, y]: Point): number {
    const outside = (value: number, start: number) => Math.max(start - value, 0, value - start - this.size);
    return Math.hypot(outside(x, this.x), outside(y, this.y));
  }
}
