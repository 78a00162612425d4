import { type Frustum, Group } from "three";
import { Emitter } from "../../live/emitter";
import type { Point } from "../api";
import { TILE_M } from "../space";
import { Block } from "./block";
import { type Choice, choose, type Outlook } from "./choice";
import type { Body, Piece } from "./piece";
import { Pools } from "./pools";
import { Store } from "./store";

const nothing = (): Choice => ({ shown: [], wanted: [], holes: [], split: new Set() });

interface Events {
  /** A block that was loaded has come again and is different. */
  replaced: { before: Piece; after: Piece; isPreview: boolean };
  /** Call `follow` soon. */
  stirred: undefined;
}

/** The land on screen, which streams in and out with the camera. */
export class Land extends Emitter<Events> {
  readonly group = new Group();
  store: Store | null = null;
  choice = nothing();
  private readonly pools = new Pools();
  private byKey = new Map<string, Piece>();
  private byId: Map<string, Body[]> | null = null;
  private inSight = "";
  private last: Piece | null = null;

  constructor() {
    super();
    this.group.add(this.pools.group);
  }

  get shown(): readonly Piece[] {
    return this.choice.shown;
  }

  get pending(): Block[] {
    return this.choice.wanted.filter((block) => !this.store?.isCurrent(block));
  }

  /** Whether a piece on show is about to be replaced. */
  get isChanging(): boolean {
    const { store } = this;
    const isDue = (piece: Piece) => store?.pieceOf(piece.block) !== piece || !store.isCurrent(piece.block);
    return this.shown.some((piece) => isDue(piece) && !store?.failureOf(piece.block));
  }

  open(world: string | null): void {
    this.store?.close();
    this.adopt(nothing());
    this.store = world
      ? new Store(world, {
          arrived: (after, before, isPreview) => before && this.emit("replaced", { before, after, isPreview }),
          stirred: () => this.emit("stirred", undefined),
        })
      : null;
  }

  /** Chooses the pieces to show and asks for what is missing. True if what is shown has changed. */
  follow(outlook: Outlook, mayFetch: boolean): boolean {
    const { store } = this;
    if (!store) return false;
    const choice = choose(outlook, this.choice, (block) => store.pieceOf(block));
    const shown = choice.shown.map(({ block }) => block);
    // An edit is seen first: changed blocks that are on screen go before those that are only missing.
    const changed = choice.wanted.filter((block) => store.pieceOf(block));
    store.keepOnly([...shown, ...choice.wanted]);
    if (mayFetch) store.fetch([...changed, ...choice.wanted]);
    return this.adopt(choice);
  }

  /** Call when the marks of bodies have changed. */
  remark(): void {
    this.inSight = "";
  }

  prepare(pass: "view" | "shadow", frustum: Frustum): void {
    const seen = new Set(this.shown.filter((piece) => frustum.intersectsBox(piece.bounds)));
    const inSight = [...seen].reduce((keys, piece) => (piece.instances.size ? keys + piece.block.key : keys), "/");
    if (inSight !== this.inSight) this.pools.fill(this.shown, (piece) => seen.has(piece));
    this.inSight = inSight;
    this.pools.prepare(pass);
    for (const piece of this.shown) piece.group.visible = pass === "shadow" || seen.has(piece);
  }

  pieceAt(at: Point): Piece | null {
    if (this.last?.block.distanceTo(at) === 0) return this.last;
    this.last = Block.over(at).reduce<Piece | null>((found, { key }) => found ?? this.byKey.get(key) ?? null, null);
    return this.last;
  }

  groundAt(at: Point): number | null {
    return this.pieceAt(at)?.groundAt(at) ?? null;
  }

  /** Of the ground, or of the water on it. */
  surfaceAt(at: Point): number | null {
    const ground = this.groundAt(at);
    return ground === null ? null : Math.max(ground, this.pieceAt(at)?.waterAt(at) ?? ground);
  }

  /** The finest pieces round a point. A large object may reach in from a neighbour. */
  piecesNear(at: Point): Piece[] {
    return this.shown.filter(({ block }) => !block.level && block.distanceTo(at) < TILE_M);
  }

  /** A road has one in each tile. */
  bodiesOf(id: string): Body[] {
    if (!this.byId) {
      this.byId = new Map();
      for (const body of this.shown.flatMap((piece) => piece.bodies)) {
        if (!this.byId.get(body.id)?.push(body)) this.byId.set(body.id, [body]);
      }
    }
    return this.byId.get(id) ?? [];
  }

  private adopt(choice: Choice): boolean {
    const [before, now] = [new Set(this.shown), new Set(choice.shown)];
    this.choice = choice;
    if (before.size === now.size && choice.shown.every((piece) => before.has(piece))) return false;
    for (const piece of before) {
      if (now.has(piece)) continue;
      this.group.remove(piece.group);
      piece.release();
    }
    for (const piece of now) if (!before.has(piece)) this.group.add(piece.group);
    this.byKey = new Map(choice.shown.map((piece) => [piece.block.key, piece]));
    this.byId = this.last = null;
    this.remark();
    return true;
  }
}
