import { MathUtils } from "three";
import type { Frame, Stage } from "./stage";

/** Why a frame is wanted, from the least to the most urgent. */
export const Need = { none: 0, streaming: 1, animation: 2, change: 3, camera: 4 } as const;
export type Need = (typeof Need)[keyof typeof Need];

/** Frames are timed by polling once a screen refresh, so a quick one reads as one or two of those. */
const QUICK_MS = 40;
const SOFTWARE_DRAFT_MS = 70;
const SMALLEST_SCALE = 0.35;
const REST_MS = 300;
const SHADOW_LAG_MS = 2_000;
/** A slow frame would keep an edit's tiles off the screen, so it waits this long for all of them. */
const WAIT_FOR_TILES_MS = 1_500;
/** How many times a slow frame's cost to wait before the next, so that the page and a server beside it get their turn. */
const BREATH: Record<Need, number> = { 0: 0, 1: 4, 2: 1, 3: 0, 4: 0 };

export interface Show {
  /** Moves everything on. True while it has more to do. */
  advance(now: number, seconds: number): boolean;
  draw(frame: Frame): void;
  /** The frame that was drawn last has reached the screen. */
  drawn(): void;
  /** Whether more changes are on their way, so that a fine frame would be wasted. */
  isLoading(): boolean;
  /** Whether land on screen is about to be replaced. */
  isChanging(): boolean;
}

/**
 * Draws only when something has changed, and no faster than the device manages. Where frames are slow, a moving camera
 * gets small drafts, and one fine frame follows when all is at rest.
 */
export class Pacer {
  frames = 0;
  frameMs = 0;
  /** Of the full resolution, for drafts. */
  draftScale = 1;
  private need: Need = Need.none;
  private isRough = false;
  private inFlight: { since: number; isDraft: boolean } | null = null;
  private requested = 0;
  private tickedAt = 0;
  private finishedAt = 0;
  private changedAt = 0;
  private neededAt = 0;
  private shadowedAt = 0;
  private slowFrames = 0;

  constructor(
    private readonly stage: Stage,
    private readonly show: Show,
  ) {
    if (stage.isSoftware) this.draftScale = 0.5;
  }

  get isIdle(): boolean {
    return !this.requested;
  }

  get isQuick(): boolean {
    return !this.stage.isSoftware && this.draftScale === 1;
  }

  /** Whether the picture on screen lags behind the camera. */
  get isBehind(): boolean {
    return this.need === Need.camera;
  }

  ask(need: Need): void {
    if (!this.need) this.neededAt = performance.now();
    if (need > this.need) this.need = need;
    if (need) this.changedAt = performance.now();
    this.wake();
  }

  wake(): void {
    if (this.requested) return;
    this.tickedAt = performance.now();
    this.requested = requestAnimationFrame(() => this.tick());
  }

  private tick(): void {
    const now = performance.now();
    let isActive = true;
    try {
      isActive = this.show.advance(now, (now - this.tickedAt) / 1000);
      this.tickedAt = now;
      if (this.inFlight && !this.stage.isBusy()) this.finish(now, this.inFlight);
      const frame = this.nextFrame(now);
      if (frame) this.draw(now, frame);
    } finally {
      const hasMore = isActive || this.need || this.inFlight || (this.isRough && !this.show.isLoading());
      this.requested = hasMore ? requestAnimationFrame(() => this.tick()) : 0;
    }
  }

  private nextFrame(now: number): Frame | null {
    const { isSoftware } = this.stage;
    const full = Math.min(devicePixelRatio, isSoftware ? 1 : 2);
    // A GPU may work on one frame while it is sent the next; a software renderer would only fall behind.
    if (this.inFlight && (isSoftware || now - this.inFlight.since > QUICK_MS)) return null;
    if (!this.need) {
      const isDue = this.isRough && now - this.changedAt > REST_MS && !this.show.isLoading();
      return isDue ? { scale: full, isFine: true, mayRedrawShadows: true } : null;
    }
    if (this.isQuick) return { scale: full, isFine: true, mayRedrawShadows: true };
    if (now - this.finishedAt < Math.min(1_500, BREATH[this.need] * this.frameMs)) return null;
    const isDraft = this.need === Need.camera;
    if (!isDraft && this.show.isChanging() && now - this.neededAt < WAIT_FOR_TILES_MS) return null;
    // A change is shown first, and gets its shadow in the frame after.
    const mayRedrawShadows = !isSoftware || (this.need !== Need.change && now - this.shadowedAt > SHADOW_LAG_MS);
    return { scale: isDraft ? full * this.draftScale : full, isFine: false, mayRedrawShadows };
  }

  private draw(now: number, frame: Frame): void {
    const hasShadowPass = frame.mayRedrawShadows && this.stage.shadows.isStale;
    if (hasShadowPass) this.shadowedAt = now;
    const isDraft = this.need === Need.camera && !(hasShadowPass && this.stage.isSoftware);
    this.need = Need.none;
    this.isRough = !frame.isFine;
    this.inFlight = { since: this.inFlight?.since ?? now, isDraft };
    this.show.draw(frame);
    this.frames++;
  }

  private finish(now: number, { since, isDraft }: { since: number; isDraft: boolean }): void {
    this.inFlight = null;
    this.finishedAt = now;
    this.frameMs = now - since;
    if (isDraft) this.adapt(this.frameMs / (this.stage.isSoftware ? SOFTWARE_DRAFT_MS : QUICK_MS));
    this.show.drawn();
  }

  /** Steps only after several frames agree, since one may be slow for a reason of its own, such as new land. */
  private adapt(load: number): void {
    if (load > 1) this.slowFrames = Math.max(0, this.slowFrames) + 1;
    else this.slowFrames = load < 0.6 ? Math.min(0, this.slowFrames) - 1 : 0;
    const step = this.slowFrames >= 3 ? 0.8 : this.slowFrames <= -20 ? 1.25 : 1;
    if (step === 1) return;
    this.draftScale = MathUtils.clamp(this.draftScale * step, SMALLEST_SCALE, 1);
    this.slowFrames = 0;
  }
}
