import type { Point, Tile } from "./api";
import type { Parts } from "./parts";
import { sending, tryJson, worldPath } from "./server";
import { bearing, between, compass, toCentimetres, WORLD_LIMIT_M } from "./space";

const EVERY_MS = 1_000;
/** The server forgets a viewer after a minute of silence. */
const AT_LEAST_EVERY_MS = 40_000;
const WORTH_TELLING_M = 24;
const FASTEST_M_S = 1_000;

type State = Record<"tiles_ready" | "tiles_pending" | "regions_ready" | "regions_pending", Tile[]>;

/** Tells the server's streamer where the view is going, so that it makes the land ahead. */
export class Watcher {
  state: State | null = null;
  /** Of the focus over the last second, in metres a second. */
  speed = 0;
  private readonly name = `editor-${Math.random().toString(36).slice(2, 10)}`;
  private seen: { at: Point; time: number; isMoving: boolean } | null = null;
  private told: { path: string; at: Point; speed: number; time: number } | null = null;

  constructor(
    private readonly parts: Parts,
    private readonly isWatched: () => boolean,
  ) {
    setInterval(() => this.beat(), EVERY_MS);
    addEventListener("pagehide", () => this.leave());
  }

  leave(): void {
    const isThere = this.told && this.parts.live.link === "connected";
    if (isThere && this.told) fetch(this.told.path, { method: "DELETE", keepalive: true }).catch(() => null);
    this.told = this.seen = this.state = null;
    this.speed = 0;
  }

  private beat(): void {
    const { rig, live, world, pacer } = this.parts;
    if (!world || document.hidden) return;
    const [at, time, seen] = [rig.focus, performance.now(), this.seen];
    const moved = seen ? between(seen.at, at) : 0;
    // A single jump or glide is no journey: it takes two beats of movement in a row.
    const speed = seen?.isMoving && !rig.isGliding ? Math.min(FASTEST_M_S, (1000 * moved) / (time - seen.time)) : 0;
    this.seen = { at, time, isMoving: moved > 1 };
    if (speed !== this.speed) pacer.wake();
    this.speed = speed;
    if (live.link === "connected" && !rig.isGliding && this.hasNews(at, time)) {
      void this.tell(at, seen && speed ? bearing(seen.at, at) : rig.pose.heading, time);
    }
  }

  private hasNews(at: Point, time: number): boolean {
    const { told, state } = this;
    if (!told || between(told.at, at) > WORTH_TELLING_M || (told.speed && !this.speed)) return true;
    const isBusy = !!state && state.tiles_pending.length + state.regions_pending.length > 0;
    return this.isWatched() && (isBusy || time - told.time > AT_LEAST_EVERY_MS);
  }

  private async tell(at: Point, heading: number, time: number): Promise<void> {
    const path = worldPath(this.parts.world, `viewers/${this.name}`);
    const position = toCentimetres(at).map((value) => Math.max(-WORLD_LIMIT_M, Math.min(WORLD_LIMIT_M, value)));
    const viewer = { position, heading: compass(heading), speed: this.speed };
    this.told = { path, at, speed: this.speed, time };
    this.state = await tryJson<State>(path, {}, sending("PUT", viewer));
    if (this.isWatched()) this.parts.annotate();
  }
}
