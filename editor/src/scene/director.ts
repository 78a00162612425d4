import { Group, MathUtils, Matrix4 } from "three";
import { Connection } from "../live/connection";
import { Emitter } from "../live/emitter";
import type { Status, ViewportEvents } from "./api";
import { Keys } from "./cameras/keys";
import { Lens } from "./cameras/lens";
import { Rig } from "./cameras/rig";
import { Crowd } from "./creatures/crowd";
import { Models } from "./creatures/models";
import { Steering } from "./creatures/steering";
import { Fog } from "./graphics/fog";
import { atmosphere } from "./graphics/materials";
import { Need, Pacer, type Show } from "./graphics/pacer";
import { CASTERS } from "./graphics/shadows";
import { type Frame, Stage } from "./graphics/stage";
import { Land } from "./land/land";
import type { Piece } from "./land/piece";
import { Marks } from "./marks/marks";
import type { Parts } from "./parts";
import { ahead, pointOf, spot } from "./space";
import { Watcher } from "./watcher";

const GPU_DETAIL = 1.5;
const TELL_CAMERA_EVERY_MS = 100;
const LOOK_STEP_M = 16;
const CHOOSE_EVERY_MS = 120;
const NOTICES: Record<Status["graphics"], string> = {
  ok: "",
  lost: "The graphics device was reset. The view comes back by itself; if it does not, reload the page. Nothing is lost.",
  unsupported:
    "The 3D view needs WebGL 2, which this browser has not made available. Turn on hardware acceleration in its " +
    "settings, or try another browser. Commands, the map and the history work without it.",
};

/** Owns the parts of the view, and moves them on together from frame to frame. */
export class Director implements Parts, Show {
  readonly events = new Emitter<ViewportEvents>();
  readonly live = new Connection();
  readonly lens = new Lens();
  readonly land = new Land();
  readonly rig = new Rig(this.lens, this.land);
  readonly extras = new Group();
  readonly stage = new Stage(() => this.pacer.ask(Need.change));
  readonly pacer: Pacer = new Pacer(this.stage, this);
  readonly models = new Models(() => this.dress());
  readonly crowd = new Crowd(this.land, this.lens, this.models);
  readonly fog = new Fog();
  readonly watcher: Watcher = new Watcher(this, () => !this.marks.overlay.element.hidden);
  readonly marks: Marks;
  world = "";
  version: number | null = null;
  status: Status = { graphics: this.stage.graphics, landed: false, pending: 0, problem: null };
  /** The pieces of the last frame that has reached the screen. */
  onScreen: readonly Piece[] = [];
  /** The latest version whose changed tiles have been marked as out of date. */
  newest = 0;

  private readonly keys: Keys;
  private readonly steering: Steering;
  private readonly notice = Object.assign(document.createElement("p"), { className: "scene-notice", role: "alert" });
  private readonly view = new Matrix4();
  private inFrame: readonly Piece[] = [];
  private chosen = { at: 0, isStale: true };
  private told = { at: 0, camera: "" };
  private hasChange = false;

  constructor(container: HTMLElement) {
    const { stage, land, live, pacer } = this;
    const root = container.appendChild(Object.assign(document.createElement("div"), { className: "scene" }));
    root.append(Object.assign(stage.canvas, { tabIndex: 0, role: "application" }));
    stage.canvas.ariaLabel =
      "The world in 3D. Arrow keys move, Q and E turn, plus and minus zoom, Enter clicks the middle.";
    stage.scene.add(land.group, this.crowd.mesh, this.extras);
    this.keys = new Keys(stage.canvas, (pressed) => {
      if (pressed) for (const listener of [this.steering, this.marks.pointer]) listener.press(pressed);
      this.steering.steer(this.rig.pose.heading);
      pacer.wake();
    });
    this.steering = new Steering(live, this.keys);
    this.marks = new Marks(this, root, stage, this.keys, this.watcher);
    this.marks.pointer.setTool({ name: "select" });
    root.append(this.notice);

    const resize = () => {
      [this.lens.width, this.lens.height] = [Math.max(1, root.clientWidth), Math.max(1, root.clientHeight)];
      this.rechoose();
      pacer.ask(Need.change);
    };
    new ResizeObserver(resize).observe(root);
    resize();
    land.on("stirred", () => this.rechoose());
    land.on("replaced", () => {
      this.hasChange = true;
    });
    live.on("tables", () => this.steering.steer(this.rig.pose.heading));
    live.on("clock", () => pacer.wake());
    live.on("link", (link) => {
      if (link !== "connected") return;
      land.store?.forgetFailures();
      this.models.forgetFailures();
      this.dress();
      this.rechoose();
    });
  }

  annotate(): void {
    this.marks.isStale = true;
    this.pacer.wake();
  }

  /** Has the blocks of land chosen afresh in the next frame. */
  rechoose(): void {
    this.chosen = { at: 0, isStale: true };
    this.pacer.wake();
  }

  get isChoosing(): boolean {
    return this.chosen.isStale;
  }

  /** Forgets what was on screen, for another world. */
  startAfresh(): void {
    this.onScreen = this.inFrame = [];
    this.status = { ...this.status, landed: false };
    this.events.emit("status", this.status);
    this.marks.landChanged();
    this.rechoose();
    this.pacer.ask(Need.change);
  }

  isLoading(): boolean {
    const { land } = this;
    return this.models.isLoading || this.marks.isLoading || land.pending.some((block) => !land.store?.failureOf(block));
  }

  isChanging(): boolean {
    return this.land.isChanging;
  }

  advance(now: number, seconds: number): boolean {
    const { rig, live, crowd, pacer, marks } = this;
    const creatures = crowd.advance(seconds, live.clock.playing && this.version === null);
    const me = crowd.actors.get(live.avatar ?? "");
    rig.followed = me?.isGrounded && rig.mode === "orbit" ? me.head : null;
    const isCameraBusy = rig.advance(now, seconds, this.keys);
    if (!this.view.equals(this.lens.camera.matrixWorld)) this.cameraMoved();
    if (this.chosen.isStale && now - this.chosen.at > CHOOSE_EVERY_MS) this.stream(now);
    if (creatures.isSeen) {
      pacer.ask(Need.animation);
      this.stage.shadows.isStale ||= this.crowdCastsShadows;
    }
    const isClearing = this.fog.advance(seconds, pacer.isQuick);
    if (isClearing) pacer.ask(pacer.isQuick ? Need.animation : Need.streaming);
    const isMarking = marks.advance(seconds);
    const isUntold = this.tell(now);
    return isCameraBusy || creatures.isMoving || isClearing || isMarking || isUntold || this.chosen.isStale;
  }

  draw(frame: Frame): void {
    const { lens, land, crowd, stage } = this;
    crowd.pose();
    crowd.mesh.layers[this.crowdCastsShadows ? "enable" : "disable"](CASTERS);
    this.fog.seenFrom(lens.camera.position);
    // Every wave's period divides this one, and a small number keeps its precision.
    atmosphere.time.value = (performance.now() / 1000) % (20 * Math.PI);
    stage.draw(lens, frame, (pass) => land.prepare(pass, lens.frustum));
    this.inFrame = land.shown;
    this.marks.show();
  }

  drawn(): void {
    this.onScreen = this.inFrame;
    this.tell(performance.now());
  }

  /** A slow device draws shadows seldom, and they would trail behind whoever walks. */
  private get crowdCastsShadows(): boolean {
    return this.pacer.isQuick || !this.live.clock.playing;
  }

  private dress(): void {
    this.crowd.dressAll();
    this.marks.pointer.dressGhost();
    this.marks.remark();
  }

  private cameraMoved(): void {
    const { rig } = this;
    const { heading, distance } = rig.pose;
    this.view.copy(this.lens.camera.matrixWorld);
    this.chosen.isStale = true;
    const reach = 60 + 1.9 * distance;
    this.stage.shadows.cover(spot(ahead(rig.focus, heading, 0.3 * reach), rig.ground), reach);
    const [x = 0, y = 0] = rig.focus.map((value) => Math.trunc(value / LOOK_STEP_M) * LOOK_STEP_M);
    if (!rig.isGliding) this.live.look({ at: [MathUtils.clamp(x, -1e7, 1e7), MathUtils.clamp(y, -1e7, 1e7)] });
    this.steering.steer(heading);
    this.marks.pointer.viewChanged();
    this.pacer.ask(Need.camera);
  }

  private stream(now: number): void {
    const { rig, lens, land, fog } = this;
    this.chosen = { at: now, isStale: rig.isGliding || this.watcher.speed > 0 };
    const eye = pointOf(lens.camera.position);
    const clearance = Math.max(0, lens.camera.position.y - (land.surfaceAt(eye) ?? rig.ground));
    const outlook = {
      eye,
      clearance,
      focus: rig.focus,
      height: rig.ground,
      distance: rig.pose.distance,
      frustum: lens.frustum,
      range: fog.reachFor(rig.pose.distance),
      detail: this.stage.isSoftware || this.pacer.draftScale < 0.6 ? 1 : GPU_DETAIL,
      speed: this.watcher.speed,
    };
    const isLive = !["gone", "denied"].includes(this.live.link) && this.stage.graphics !== "unsupported";
    const hasChanged = land.follow(outlook, isLive && !rig.isGliding);
    const holes = land.choice.holes.filter((block) => !land.store?.failureOf(block));
    fog.hide(rig.focus, Math.min(...holes.map((block) => block.distanceTo(rig.focus))));
    this.annotate();
    if (!hasChanged) return;
    this.stage.shadows.isStale = true;
    this.crowd.groundAll();
    this.marks.landChanged();
    this.pacer.ask(this.hasChange || !this.status.landed ? Need.change : Need.streaming);
    this.hasChange = false;
  }

  /** Emits what has changed. True if it has held something back. */
  private tell(now: number): boolean {
    const { land, rig, stage } = this;
    const pending = stage.graphics === "unsupported" ? [] : land.pending;
    const problem = pending.map((block) => land.store?.failureOf(block)).find(Boolean) ?? null;
    const landed = this.onScreen.length > 0 && land.shown.length > 0;
    const status = { graphics: stage.graphics, landed: landed || this.status.landed, pending: pending.length, problem };
    if (this.notice.textContent !== NOTICES[stage.graphics]) this.notice.textContent = NOTICES[stage.graphics];
    if (JSON.stringify(status) !== JSON.stringify(this.status)) {
      this.status = status;
      this.events.emit("status", status);
    }
    const camera = JSON.stringify([rig.pose, rig.mode]);
    if (camera === this.told.camera || !this.world) return false;
    if (now - this.told.at < TELL_CAMERA_EVERY_MS) return true;
    this.told = { at: now, camera };
    this.events.emit("camera", { pose: rig.pose, mode: rig.mode });
    return false;
  }
}
