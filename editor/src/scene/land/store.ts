import type { Tile } from "../api";
import { ask, worldPath } from "../server";
import { TILE_M } from "../space";
import { Block } from "./block";
import { readGlb } from "./glb";
import { Piece } from "./piece";

/** Few, so that the order can follow the camera. A changed block may always take one of two more. */
const MAX_REQUESTS = 3;
const MAX_URGENT_REQUESTS = 5;
const KEPT_UNUSED = 24;
const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 15_000;

interface Slot {
  block: Block;
  present: Piece | null;
  previewed: Piece | null;
  isStale: boolean;
  request: AbortController | null;
  failure: { count: number; until: number; cause: string } | null;
}

export interface StoreListener {
  /** `before` is what the block showed until now, if this is a change rather than a first sight. */
  arrived(piece: Piece, before: Piece | null, isPreview: boolean): void;
  /** A request has ended, or one may now be tried again. */
  stirred(): void;
}

const blocksOver = (tiles: readonly Tile[]) =>
  new Set(tiles.flatMap(([tx, ty]) => Block.over([tx * TILE_M, ty * TILE_M]).map(({ key }) => key)));

/** The pieces of one world that have been fetched, and the requests for those that are missing or out of date. */
export class Store {
  /** Least recently wanted first. */
  private readonly slots = new Map<string, Slot>();
  private version: number | null = null;
  private preview: { id: string; blocks: Set<string> | null } | null = null;

  constructor(
    private readonly world: string,
    private readonly listener: StoreListener,
  ) {}

  get size(): number {
    return [...this.slots.values()].filter((slot) => slot.present).length;
  }

  pieceOf(block: Block): Piece | null {
    const slot = this.slots.get(block.key);
    return slot?.previewed ?? slot?.present ?? null;
  }

  isCurrent(block: Block): boolean {
    const slot = this.slots.get(block.key);
    return !!slot?.present && !slot.isStale && !slot.request && !this.lacksPreview(slot);
  }

  failureOf(block: Block): string | null {
    return this.slots.get(block.key)?.failure?.cause ?? null;
  }

  /** Null stands for every tile. */
  outdate(tiles: readonly Tile[] | null): void {
    const keys = tiles && blocksOver(tiles);
    for (const [key, slot] of this.slots) {
      if (keys && !keys.has(key)) continue;
      // A request under way is left to finish, or a stream of edits would keep the block from ever being shown.
      slot.isStale = true;
      slot.failure = null;
    }
  }

  showVersion(version: number | null): void {
    this.version = version;
    this.outdate(null);
  }

  showPreview(preview: { id: string; tiles: readonly Tile[] | null } | null): void {
    this.preview = preview && { id: preview.id, blocks: preview.tiles && blocksOver(preview.tiles) };
    for (const slot of this.slots.values()) {
      slot.previewed?.release();
      slot.previewed = null;
    }
  }

  forgetFailures(): void {
    for (const slot of this.slots.values()) slot.failure = null;
  }

  /** Asks for the first of them that are not current. */
  fetch(blocks: readonly Block[]): void {
    let running = [...this.slots.values()].filter((slot) => slot.request).length;
    for (const block of blocks) {
      const slot = this.slotOf(block);
      if (slot.request || this.isCurrent(block) || (slot.failure?.until ?? 0) > performance.now()) continue;
      if (running >= (slot.present ? MAX_URGENT_REQUESTS : MAX_REQUESTS)) continue;
      running++;
      void this.load(slot);
    }
  }

  /** Forgets all but these, and a few that were left last. */
  keepOnly(blocks: readonly Block[]): void {
    for (const block of blocks) {
      const slot = this.slotOf(block);
      this.slots.delete(block.key);
      this.slots.set(block.key, slot);
    }
    const kept = new Set(blocks.map(({ key }) => key));
    const unused = [...this.slots.values()].filter((slot) => !kept.has(slot.block.key) && !slot.request);
    const spared = new Set(unused.filter((slot) => slot.present && !slot.isStale).slice(-KEPT_UNUSED));
    for (const slot of unused) if (!spared.has(slot)) this.forget(slot);
  }

  close(): void {
    for (const slot of this.slots.values()) this.forget(slot);
  }

  private slotOf(block: Block): Slot {
    const empty = { block, present: null, previewed: null, isStale: true, request: null, failure: null };
    const slot = this.slots.get(block.key) ?? empty;
    this.slots.set(block.key, slot);
    return slot;
  }

  private forget(slot: Slot): void {
    slot.request?.abort();
    slot.present?.release();
    slot.previewed?.release();
    this.slots.delete(slot.block.key);
  }

  private lacksPreview(slot: Slot): boolean {
    return !!this.preview && !slot.previewed && (this.preview.blocks?.has(slot.block.key) ?? true);
  }

  private async load(slot: Slot): Promise<void> {
    const request = new AbortController();
    // The present comes first, since a preview is shown as its difference from that.
    const preview = slot.isStale ? null : this.preview;
    const before = slot.present;
    slot.request = request;
    slot.isStale = false;
    try {
      const piece = await this.download(slot, preview?.id, request.signal).finally(() => {
        slot.request = null;
      });
      slot.failure = null;
      if (preview && preview !== this.preview) return;
      slot[preview ? "previewed" : "present"] = piece;
      if (piece === before) return;
      if (!preview) before?.release();
      this.listener.arrived(piece, before, !!preview);
    } catch (error) {
      if (request.signal.aborted || (preview && preview !== this.preview)) return;
      slot.isStale ||= !preview;
      const count = (slot.failure?.count ?? 0) + 1;
      const pause = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (count - 1));
      const cause = error instanceof TypeError ? "the server does not answer" : (error as Error).message;
      slot.failure = { count, until: performance.now() + pause, cause };
      setTimeout(() => this.listener.stirred(), pause + 1);
    } finally {
      this.listener.stirred();
    }
  }

  /** Returns the present piece itself if the server has nothing different. */
  private async download({ block, present }: Slot, preview: string | undefined, signal: AbortSignal): Promise<Piece> {
    const path = worldPath(this.world, `tiles/${block.x / TILE_M}/${block.y / TILE_M}/mesh.glb`);
    const query = { colors: "vertex", level: block.level, preview, version: preview ? null : this.version };
    const headers: HeadersInit = present?.etag ? { "If-None-Match": present.etag } : {};
    const response = await ask(path, query, { signal, headers, cache: "no-store" });
    if (present && response.status === 304) return present;
    return new Piece(block, response.headers.get("ETag"), readGlb(await response.arrayBuffer()));
  }
}
