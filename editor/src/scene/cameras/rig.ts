import { MathUtils, Vector3 } from "three";
import type { CameraMode, Point, Pose } from "../api";
import type { Land } from "../land/land";
import { floorAt, meetSurface } from "../land/picking";
import { ahead, along, between, compass, pointOf, spot, WORLD_LIMIT_M } from "../space";
import type { Keys } from "./keys";
import type { Lens } from "./lens";
import { standingRoom, walk } from "./walking";

const FIRST_POSE: Pose = { x: 0, y: 0, heading: 20, pitch: 26, distance: 170 };
const EYE_M = 1.7;
const NEAREST_M = 3;
const FARTHEST_M = 4_000;
const WALK_M_S = 5;
const HURRY = 3;
const TURN_DEGREES_S = 90;
const SETTLE_S = 0.12;
/** As shares of the camera's distance: what is too near to draw, and so how far it must keep from a slope behind it. */
const NEAR = 1 / 120;
const CLEARANCE = 4 * NEAR;

interface Glide {
  from: Pose;
  to: Pose;
  seconds: number;
  elapsed: number;
}

/** Where the camera is, and how each mode moves it. */
export class Rig {
  mode: CameraMode = "orbit";
  pose = FIRST_POSE;
  /** Of the ground at the pose, as the camera takes it. Null until that land has come. */
  height: number | null = null;
  /** While the land is dragged, the camera keeps its height. */
  isHeld = false;
  /** A place that an orbiting camera keeps to. */
  followed: Vector3 | null = null;
  private glide: Glide | null = null;
  private lastHeight = 10;

  constructor(
    private readonly lens: Lens,
    private readonly land: Land,
  ) {}

  get at(): Point {
    return [this.pose.x, this.pose.y];
  }

  get ground(): number {
    return this.height ?? this.lastHeight;
  }

  get isGliding(): boolean {
    return !!this.glide;
  }

  /** The ground that matters most: detail, shadows and creatures gather round it. */
  get focus(): Point {
    if (this.mode === "orbit") return this.at;
    const { heading, pitch, distance } = this.pose;
    return ahead(this.at, heading, distance / Math.tan(MathUtils.degToRad(Math.max(25, pitch))));
  }

  reset(pose: Partial<Pose>, mode: CameraMode): void {
    this.mode = mode;
    this.pose = FIRST_POSE;
    this.height = this.followed = null;
    this.set(pose);
  }

  /** Ignores what is no number, since poses come from the address. */
  set(pose: Partial<Pose>): void {
    const given = Object.entries(pose).filter(([, value]) => Number.isFinite(value));
    const { x, y, heading, pitch, distance }: Pose = { ...this.pose, ...Object.fromEntries(given) };
    const inWorld = (value: number) => MathUtils.clamp(value, -WORLD_LIMIT_M, WORLD_LIMIT_M);
    this.glide = null;
    this.pose = {
      x: inWorld(x),
      y: inWorld(y),
      heading: compass(heading),
      pitch: MathUtils.clamp(pitch, this.mode === "orbit" ? 2 : -80, 89.9),
      distance: this.mode === "walk" ? EYE_M : MathUtils.clamp(distance, NEAREST_M, FARTHEST_M),
    };
  }

  jump(pose: Partial<Pose>): void {
    this.set(pose);
    this.height = null;
  }

  moveTo([x, y]: Point): void {
    this.set({ x, y });
  }

  turn(heading: number, pitch: number): void {
    this.set({ heading: this.pose.heading + heading, pitch: this.pose.pitch + pitch });
  }

  /** A factor below 1 goes closer. The place under the pointer stays there. */
  zoom(factor: number, toward: Vector3 | null): void {
    const { distance, heading } = this.pose;
    if (this.mode === "walk") {
      this.moveTo(walk(this.land, this.at, ahead(this.at, heading, 8 * (1 - factor))));
      return;
    }
    this.set({ distance: distance * factor });
    if (!toward || this.followed) return;
    const goal = pointOf(toward);
    const near = along(this.at, goal, Math.min(1, (3 * distance) / (between(this.at, goal) || 1)));
    this.moveTo(along(near, this.at, this.pose.distance / distance));
  }

  setMode(mode: CameraMode): void {
    if (mode === this.mode) return;
    const { position } = this.lens.camera;
    const [before, focus] = [this.mode, this.focus];
    this.mode = mode;
    if (mode === "fly") {
      const [x, y] = pointOf(position);
      this.jump({ x, y, distance: position.y - (this.land.surfaceAt([x, y]) ?? this.ground) });
    } else if (mode === "walk") {
      const [x, y] = standingRoom(this.land, focus);
      this.jump({ x, y, pitch: 2 });
    } else if (before === "walk" || !this.lookAtGround()) {
      this.jump({ x: focus[0], y: focus[1], pitch: 30, distance: Math.max(60, 2 * this.pose.distance) });
    }
  }

  /** Puts the orbit's centre on the ground in the middle of the view, without moving the picture. */
  lookAtGround(): boolean {
    const met = this.mode === "orbit" && meetSurface(this.land, this.lens.rayThrough(this.lens.middle), FARTHEST_M);
    if (!met) return false;
    this.jump({ x: met.x, y: -met.z, distance: met.distanceTo(this.lens.camera.position) });
    return true;
  }

  glideTo(pose: Partial<Pose>): void {
    this.setMode("orbit");
    const from = this.pose;
    this.set(pose);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const seconds = MathUtils.clamp(0.5 + between([from.x, from.y], this.at) / 1500, 0.5, 1.5);
    this.glide = { from, to: this.pose, seconds, elapsed: 0 };
    this.pose = from;
  }

  /** Returns true while it has further to go by itself. */
  advance(now: number, seconds: number, keys: Keys): boolean {
    this.obey(keys.take(now), keys.isHurrying ? HURRY : 1);
    if (this.glide) this.glideOn(this.glide, seconds);
    if (this.followed) this.pose = { ...this.pose, x: this.followed.x, y: -this.followed.z };
    const isSettling = this.settle(seconds);
    this.aim();
    return isSettling || !!this.glide || keys.isActive;
  }

  private obey(held: ReturnType<Keys["take"]>, pace: number): void {
    const [turn, tilt] = [held("turnRight", "turnLeft"), held("lookDown", "lookUp")];
    if (turn || tilt) this.turn(turn * TURN_DEGREES_S, (tilt * TURN_DEGREES_S) / 2);
    const rise = held("farther", "closer") + (this.mode === "fly" ? held("jump") : 0);
    if (rise) this.zoom(Math.exp(1.6 * rise * pace), null);
    const [forward, right] = [held("forward", "back"), held("right", "left")];
    if (this.followed || !(forward || right)) return;
    const { heading, pitch, distance } = this.pose;
    const speed = pace * (this.mode === "walk" ? WALK_M_S : 12 + 0.6 * distance);
    const dive = this.mode === "fly" ? MathUtils.degToRad(pitch) : 0;
    const goal = ahead(ahead(this.at, heading, forward * speed * Math.cos(dive)), heading + 90, right * speed);
    this.moveTo(this.mode === "walk" ? walk(this.land, this.at, goal) : goal);
    if (dive) this.set({ distance: distance - forward * speed * Math.sin(dive) });
  }

  private glideOn(glide: Glide, seconds: number): void {
    const { from, to } = glide;
    glide.elapsed += seconds;
    const share = MathUtils.smootherstep(glide.elapsed, 0, glide.seconds);
    const [x, y] = along([from.x, from.y], [to.x, to.y], share);
    const hop = Math.sin(Math.PI * share) * Math.min(500, 0.25 * between([from.x, from.y], [to.x, to.y]));
    const mixed = (name: keyof Pose) => MathUtils.lerp(from[name], to[name], share);
    this.pose = share < 1 ? { ...from, x, y, pitch: mixed("pitch"), distance: mixed("distance") + hop } : to;
    if (share === 1) this.glide = null;
  }

  /** Brings `height` to the ground's. True while it is on its way. */
  private settle(seconds: number): boolean {
    const floor = this.mode === "walk" ? floorAt(this.land, this.at) : null;
    const surface = this.land.surfaceAt(this.at);
    const goal = this.followed?.y ?? (surface === null ? null : Math.max(floor ?? surface, surface - 1));
    if (goal === null || this.isHeld) return false;
    const gap = goal - (this.height ?? goal);
    // A flier keeps its altitude, and so comes nearer to rising ground.
    if (gap && this.mode === "fly") this.set({ distance: this.pose.distance - gap });
    const isThere = this.mode === "fly" || Math.abs(gap) < 0.02 + 0.001 * this.pose.distance;
    this.height = this.lastHeight = isThere ? goal : goal - gap * Math.exp(-seconds / SETTLE_S);
    return !isThere;
  }

  /** Puts the lens where the pose says. */
  aim(): void {
    const { camera } = this.lens;
    const { heading, pitch, distance } = this.pose;
    camera.rotation.set(-MathUtils.degToRad(pitch), -MathUtils.degToRad(heading), 0, "YXZ");
    const centre = spot(this.at, this.ground);
    if (this.mode === "orbit") {
      camera.position.copy(new Vector3(0, 0, distance).applyQuaternion(camera.quaternion).add(centre));
      const lowest = (this.land.surfaceAt(pointOf(camera.position)) ?? -Infinity) + 1.5 + CLEARANCE * distance;
      if (camera.position.y < lowest) {
        camera.position.y = lowest;
        camera.lookAt(centre);
      }
    } else camera.position.copy(centre).setY(this.ground + distance);
    camera.fov = this.mode === "orbit" ? 45 : 58;
    camera.near = MathUtils.clamp(NEAR * distance, 0.2, 20);
    camera.far = 30_000;
    this.lens.refresh();
  }
}
