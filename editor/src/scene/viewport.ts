import { MathUtils } from "three";
import type { Listener } from "../live/emitter";
import type * as api from "./api";
import { standingRoom } from "./cameras/walking";
import type { Director } from "./director";
import { onSurface } from "./marks/footprint";
import { between, pointOf, toCentimetres } from "./space";

/** A house is too small to make out at more metres a pixel than this. */
const COARSEST_IN_VIEW_M = 1.2;
const PLAY_POSE = { pitch: 16, distance: 13 };

/** What the page asks of the view, handed on to the part that does it. api.ts says what each method means. */
export class View implements api.Viewport {
  /** The latest version whose changes have been shown, and the one that was reached by hearing every edit. */
  private flashed = 0;
  private heard: number | null = null;
  private beforePlay: api.Pose | null = null;

  constructor(private readonly director: Director) {
    const { live } = director;
    live.on("edit", (edit) => {
      if (this.heard === edit.version - 1) this.heard = edit.version;
      this.changed(edit);
    });
    live.on("clock", ({ version }) => {
      // Edits were missed in an outage, or may have slipped in between the first tiles and the first snapshot.
      if (version !== this.heard) this.outdate(null, version);
      this.heard = version;
    });
  }

  get live() {
    return this.director.live;
  }

  get status() {
    return this.director.status;
  }

  get pose() {
    return this.director.rig.pose;
  }

  get mode() {
    return this.director.rig.mode;
  }

  get standpoint() {
    const { rig, live, lens } = this.director;
    const me = live.creatures[live.avatar ?? ""];
    return { position: me?.at ?? toCentimetres(pointOf(lens.camera.position)), heading: rig.pose.heading };
  }

  on<Name extends keyof api.ViewportEvents>(name: Name, listener: Listener<api.ViewportEvents[Name]>) {
    return this.director.events.on(name, listener);
  }

  open(world: string, { name, pose = {}, mode = "orbit" }: Parameters<api.Viewport["open"]>[1]): void {
    const { director } = this;
    this.close();
    director.world = world;
    director.rig.reset(pose, mode);
    director.land.open(world);
    director.live.open(world, name, director.rig.at);
  }

  close(): void {
    const { director } = this;
    const { marks } = director;
    director.watcher.leave();
    marks.changes.showPreview(null);
    marks.overlay.forgetPlans();
    marks.pins.clear();
    marks.selection.set([]);
    director.world = "";
    director.version = this.heard = this.beforePlay = null;
    this.flashed = 0;
    director.live.close();
    director.land.open(null);
    director.startAfresh();
  }

  focus(): void {
    this.director.stage.canvas.focus({ preventScroll: true });
  }

  setMode(mode: api.CameraMode): void {
    this.director.rig.setMode(mode);
    this.director.rechoose();
  }

  setPose(pose: Partial<api.Pose>): void {
    const { rig } = this.director;
    if (between(rig.at, [pose.x ?? rig.pose.x, pose.y ?? rig.pose.y])) rig.jump(pose);
    else rig.set(pose);
    this.director.rechoose();
  }

  flyTo([x, y]: api.Point, radius = 30): void {
    const { rig, pacer } = this.director;
    if (rig.followed) return;
    rig.setMode("orbit");
    rig.glideTo({ x, y, pitch: MathUtils.clamp(rig.pose.pitch, 25, 60), distance: Math.max(25, 2.8 * radius) });
    pacer.wake();
  }

  isInView(at: api.Point): boolean {
    const { lens } = this.director;
    const place = onSurface(this.director, at);
    return lens.shows(lens.pixelOf(place)) && lens.metresAPixel(place) < COARSEST_IN_VIEW_M;
  }

  setTool(tool: api.Tool): void {
    this.director.marks.pointer.setTool(tool);
  }

  setHere(here: api.Point | null): void {
    this.pin({ here });
    this.director.live.look({ cursor: here });
  }

  setSelection(things: readonly api.Thing[]): void {
    const { marks } = this.director;
    marks.selection.set(things);
    marks.pointer.viewChanged();
    marks.remark();
  }

  setSketch(sketch: api.Sketch | null): void {
    this.pin({ sketch });
  }

  setCandidates(candidates: readonly api.Candidate[]): void {
    this.pin({ candidates });
    this.director.marks.remark();
  }

  setFindings(findings: readonly api.Finding[]): void {
    this.pin({ findings });
  }

  setPlaces(places: readonly api.Pin[]): void {
    this.pin({ places });
  }

  setOverlay(shown: boolean): void {
    this.director.marks.overlay.element.hidden = !shown;
    this.director.annotate();
  }

  changed(changes: api.Changes): void {
    // An Outcome can overtake the notice of an earlier edit, whose tiles are still to be fetched.
    if (changes.version === this.flashed) return;
    this.flashed = changes.version;
    this.outdate(changes.tiles, changes.version);
    if (this.director.version === null) this.director.marks.changes.flash(changes);
  }

  showPreview(preview: (api.Changes & { preview: string }) | null): void {
    this.director.marks.changes.showPreview(preview);
    this.director.rechoose();
  }

  showVersion(version: number | null): void {
    const { director } = this;
    if (version === director.version) return;
    director.version = version;
    director.marks.changes.showPreview(null);
    director.marks.overlay.forgetPlans();
    director.land.store?.showVersion(version);
    director.marks.remark();
    director.rechoose();
  }

  startPlay(near: api.Point, kind = "adventurer"): void {
    const { rig, live, land, pacer } = this.director;
    const [x, y] = toCentimetres(standingRoom(land, near));
    rig.setMode("orbit");
    this.beforePlay ??= rig.pose;
    rig.glideTo({ x, y, ...PLAY_POSE });
    live.play({ at: [x, y], kind });
    pacer.wake();
  }

  stopPlay(): void {
    const { rig, live, pacer } = this.director;
    live.play(null);
    if (this.beforePlay) rig.glideTo({ pitch: this.beforePlay.pitch, distance: this.beforePlay.distance });
    this.beforePlay = null;
    pacer.wake();
  }

  private pin(
    pins: Partial<Pick<Director["marks"]["pins"], "here" | "sketch" | "candidates" | "findings" | "places">>,
  ) {
    Object.assign(this.director.marks.pins, pins);
    this.director.annotate();
  }

  private outdate(tiles: readonly api.Tile[] | null, version: number): void {
    const { director } = this;
    director.marks.changes.outdate(version);
    if (director.version !== null) return;
    director.newest = version;
    director.land.store?.outdate(tiles);
    director.marks.overlay.forgetPlans();
    director.rechoose();
  }
}
