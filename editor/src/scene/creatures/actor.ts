import { Box3, Euler, MathUtils, Matrix4, Vector3 } from "three";
import type { Creature } from "../../live/api";
import type { Point } from "../api";
import type { Part } from "../land/glb";
import type { Land } from "../land/land";
import { floorAt } from "../land/picking";
import { boundsOf } from "../land/shape";
import { along, between, spot, turnBetween } from "../space";

const TICK_S = 1 / 15;
/** Strides are drawn a little slower than they are made, so that a late message leaves no pause between two. */
const SLACK = 1.12;
const LONGEST_SLIDE_M = 4;
const TURN_DEGREES_S = 720;
const BLOW_S = 10 * TICK_S;

/** By part: how far it swings with the stride, about X. */
const STRIDE: Record<string, number> = {
  leg_left: 0.7,
  leg_right: -0.7,
  arm_left: -0.55,
  arm_right: 0.55,
  leg_front_left: 0.6,
  leg_back_right: 0.6,
  leg_front_right: -0.6,
  leg_back_left: -0.6,
};

/** One creature as it is drawn: between the cells and the ticks that the server tells of. */
export class Actor {
  readonly place = new Vector3();
  parts: Part[] | null = null;
  /** Of its model. */
  size = new Vector3(0.6, 1.7, 0.6);
  /** False until the land under it has come. */
  isGrounded = false;
  at: Point;
  private from: Point;
  private heights: [number, number] = [0, 0];
  private slide = { elapsed: 0, seconds: 0 };
  private heading: number;
  private gait = 0;
  private swing = 0;
  /** Seconds since its present animation began. */
  private acting = BLOW_S / 3;
  private isFresh = true;

  constructor(public record: Creature) {
    this.at = this.from = record.at;
    this.heading = record.attributes.heading ?? 0;
  }

  get isDead(): boolean {
    return this.record.animation === "dead";
  }

  get head(): Vector3 {
    return this.place.clone().setY(this.place.y + (this.isDead ? this.size.x : this.size.y));
  }

  /** A little larger than it is, since it is small and may be moving. */
  get bounds(): Box3 {
    const reach = Math.max(this.size.x, this.size.z) / 2 + 0.15;
    return new Box3().setFromPoints([this.place, this.head]).expandByVector(new Vector3(reach, 0.1, reach));
  }

  dress(parts: Part[] | null): void {
    if (!parts || parts === this.parts) return;
    this.parts = parts;
    this.size = parts.reduce((box, part) => box.union(boundsOf(part)), new Box3()).getSize(new Vector3());
    this.isFresh = true;
  }

  hear(record: Creature, land: Land): void {
    const before = this.record;
    this.record = record;
    if (record.animation !== before.animation) {
      this.acting = 0;
      this.isFresh = true;
    }
    if (!between(before.at, record.at)) return;
    const isNear = between(this.at, record.at) < LONGEST_SLIDE_M;
    this.from = isNear ? this.at : record.at;
    this.slide = { elapsed: 0, seconds: isNear ? Math.max(3, (record.body?.progress ?? 0) + 1) * TICK_S * SLACK : 0 };
    this.ground(land);
  }

  ground(land: Land): void {
    const [from = null, to = null] = [this.from, this.record.at].map((at) => floorAt(land, at));
    this.isGrounded = to !== null;
    this.heights = [from ?? to ?? 0, to ?? 0];
    const before = this.place.clone();
    this.stand();
    this.isFresh ||= !before.equals(this.place);
  }

  /** True if it looks different now. */
  advance(seconds: number, isPlaying: boolean): boolean {
    const { record, slide } = this;
    const isWalking = slide.elapsed < slide.seconds;
    const turn = turnBetween(this.heading, record.attributes.heading ?? this.heading);
    const isActing = isPlaying && ["strike", "shoot", "hurt"].includes(record.animation ?? "");
    if (!(this.isFresh || isWalking || this.swing || Math.abs(turn) > 0.01 || isActing)) return false;
    this.isFresh = false;
    slide.elapsed += seconds;
    const before = this.at;
    this.stand();
    this.gait += (between(before, this.at) * 5.5) / MathUtils.clamp(this.size.y, 0.5, 2);
    this.swing = MathUtils.clamp(this.swing + (isWalking ? 8 : -5) * seconds, 0, 1);
    this.heading += MathUtils.clamp(turn, -TURN_DEGREES_S * seconds, TURN_DEGREES_S * seconds);
    if (isActing) this.acting += seconds;
    return true;
  }

  private stand(): void {
    const { elapsed, seconds } = this.slide;
    const share = seconds ? Math.min(1, elapsed / seconds) : 1;
    this.at = along(this.from, this.record.at, share);
    this.place.copy(spot(this.at, MathUtils.lerp(...this.heights, share)));
  }

  /** Each part's matrix, counted from the anchor. */
  posture(anchor: Vector3): Matrix4[] {
    const { animation } = this.record;
    const step = Math.sin(this.gait) * this.swing;
    const blow = animation === "strike" ? Math.sin((Math.PI * (this.acting % BLOW_S)) / BLOW_S) : 0;
    const lean = (animation === "hurt" ? 0.25 : 0) - (animation === "push" ? 0.15 : 0) - 0.2 * blow;
    const roll = this.isDead ? Math.PI / 2 : 0;
    const whole = new Matrix4().makeRotationFromEuler(new Euler(lean, -MathUtils.degToRad(this.heading), roll, "YXZ"));
    const lift = this.isDead ? 0.35 * this.size.x : 0.025 * this.size.y * Math.abs(step);
    whole.setPosition(this.place.x - anchor.x, this.place.y + lift, this.place.z - anchor.z);
    return (this.parts ?? []).map(({ name = "", matrix }) => {
      const joint = new Euler((STRIDE[name] ?? 0) * step);
      if (name === "arm_right") joint.x += 2.3 * blow;
      if (name === "head") joint.x = 0.06 * step - 0.4 * blow;
      if (name === "tail") joint.y = 0.4 * step;
      if (name.startsWith("arm") && animation === "shoot") joint.x = Math.PI / 2;
      if (name.startsWith("wing")) joint.z = (name === "wing_left" ? -0.6 : 0.6) * Math.abs(step);
      const posed = new Matrix4().makeRotationFromEuler(joint);
      return (matrix ? posed.premultiply(matrix) : posed).premultiply(whole);
    });
  }
}
