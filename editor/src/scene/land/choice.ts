import { Box3, type Frustum, Vector3 } from "three";
import type { Point } from "../api";
import { WORLD_LIMIT_M } from "../space";
import { Block, TOP_LEVEL } from "./block";
import type { Piece } from "./piece";

/** By level: a block that is nearer than this is shown as its quarters. */
const SPLIT_WITHIN_M = [0, 170, 330, 620, 950, 1700];
/** Detail that is there stays a little longer than it takes to earn, so that none flickers at the boundary. */
const STAYING = 1.25;
const OUT_OF_SIGHT = 0.25;
/** A block that the viewer would cross in less time is not worth fetching. */
const SHORTEST_STAY_S = 1.2;

/** What the choice of blocks depends on. */
export interface Outlook {
  eye: Point;
  focus: Point;
  /** Of the ground at the focus. */
  height: number;
  /** Of the eye above the ground beneath it, and from the focus. */
  clearance: number;
  distance: number;
  frustum: Frustum;
  range: number;
  /** Multiplies the distances at which blocks split. */
  detail: number;
  speed: number;
}

export interface Choice {
  /** Pieces that do not overlap. A block gives way to its quarters only once all of them can be shown. */
  shown: Piece[];
  /** The blocks that ought to be shown, most needed first. */
  wanted: Block[];
  /** Wanted blocks in sight that nothing covers yet. */
  holes: Block[];
  split: Set<string>;
}

export function choose(
  outlook: Outlook,
  before: Pick<Choice, "shown" | "split">,
  pieceOf: (block: Block) => Piece | null,
): Choice {
  const { eye, focus, range } = outlook;
  const split = new Set<string>();
  const wanted: { block: Block; rank: number }[] = [];
  const shownBefore = new Set(before.shown.map(({ block }) => block.key));
  const aboveShown = new Set(
    before.shown.flatMap(({ block }) => Block.over(block.centre).slice(block.level + 1)).map(({ key }) => key),
  );

  const isBeyond = (block: Block) =>
    block.distanceTo(eye) > range || Math.max(...block.centre.map(Math.abs)) - block.size / 2 > WORLD_LIMIT_M;
  const remoteness = (block: Block) =>
    Math.min(
      Math.hypot(block.distanceTo(focus), 0.36 * outlook.distance),
      Math.hypot(block.distanceTo(eye), outlook.clearance),
    );

  function isInSight(block: Block): boolean {
    const guess = 60 + 0.3 * block.distanceTo(focus);
    const low = new Vector3(block.x, outlook.height - guess, -block.y - block.size);
    const high = new Vector3(block.x + block.size, outlook.height + guess, -block.y);
    return outlook.frustum.intersectsBox(pieceOf(block)?.bounds ?? new Box3(low, high));
  }

  function shouldSplit(block: Block): boolean {
    const reach = (SPLIT_WITHIN_M[block.level] ?? 0) * (block.level > 3 ? 1 : outlook.detail);
    if (before.split.has(block.key) && aboveShown.has(block.key)) return remoteness(block) < reach * STAYING;
    if (block.size / 2 < outlook.speed * SHORTEST_STAY_S) return false;
    return remoteness(block) < reach * (isInSight(block) || !block.distanceTo(focus) ? 1 : OUT_OF_SIGHT);
  }

  /** What was shown inside a block, to stand in for it until it comes. */
  function leftovers(block: Block): Piece[] {
    const piece = shownBefore.has(block.key) && pieceOf(block);
    return piece ? [piece] : aboveShown.has(block.key) ? block.quarters().flatMap(leftovers) : [];
  }

  function cover(block: Block): { pieces: Piece[]; holes: Block[] } {
    if (isBeyond(block)) return { pieces: [], holes: [] };
    const own = pieceOf(block);
    if (shouldSplit(block)) {
      split.add(block.key);
      const quarters = block.quarters().map(cover);
      const holes = quarters.flatMap((quarter) => quarter.holes);
      const mayStandIn = own && holes.length && (shownBefore.has(block.key) || holes.some(isInSight));
      return mayStandIn ? { pieces: [own], holes: [] } : { pieces: quarters.flatMap(({ pieces }) => pieces), holes };
    }
    wanted.push({ block, rank: remoteness(block) + (isInSight(block) ? 0 : 2 * block.size) });
    if (own) return { pieces: [own], holes: [] };
    const pieces = leftovers(block);
    const area = pieces.reduce((sum, piece) => sum + piece.block.size ** 2, 0);
    return { pieces, holes: area < block.size ** 2 ? [block] : [] };
  }

  const first = Block.holding([eye[0] - range, eye[1] - range], TOP_LEVEL);
  const last = Block.holding([eye[0] + range, eye[1] + range], TOP_LEVEL);
  const covers = [];
  for (let row = first.row; row <= last.row; row++) {
    for (let column = first.column; column <= last.column; column++)
      covers.push(cover(new Block(TOP_LEVEL, column, row)));
  }
  const holes = covers.flatMap((each) => each.holes).filter(isInSight);
  // Land that is missing altogether matters more than land that could be finer.
  for (const each of wanted) if (holes.includes(each.block)) each.rank /= 3;
  return {
    shown: covers.flatMap((each) => each.pieces),
    wanted: wanted.sort((a, b) => a.rank - b.rank).map(({ block }) => block),
    holes,
    split,
  };
}
