import type { Connection } from "../../live/connection";
import type { Point } from "../api";
import type { Control, Keys } from "../cameras/keys";
import { ahead, bearing, between, compass, turnBetween } from "../space";

const SIDES = ["n", "e", "s", "w"];
const AIM_AHEAD_M = 2;
/** A course within this of a row or a column follows it, rather than stepping aside now and then. */
const SNAP_DEGREES = 12;

const sideOf = (heading: number) => SIDES[Math.round(compass(heading) / 90) % 4];

/** Turns keys, which are relative to the camera, into the avatar's steps north, east, south and west. */
export class Steering {
  private course: { from: Point; heading: number } | null = null;
  private sent = "wait";
  /** Where a step was refused, and which. */
  private blocked: { at: Point; action: string } | null = null;

  constructor(
    private readonly live: Connection,
    private readonly keys: Keys,
  ) {}

  press(control: Control): void {
    const me = this.live.creatures[this.live.avatar ?? ""];
    const deed = control === "jump" ? "strike" : control === "shoot" ? "shoot" : null;
    if (!me || !deed) return;
    this.live.act(`${deed}_${sideOf(me.attributes.heading ?? 0)}`, false);
    this.sent = "wait";
  }

  /** Call when a key, the camera or the avatar has changed. The server repeats a step until it is told another. */
  steer(cameraHeading: number): void {
    const me = this.live.creatures[this.live.avatar ?? ""];
    const axis = (more: Control, less: Control) => Number(this.keys.isDown(more)) - Number(this.keys.isDown(less));
    const wish: Point = [axis("right", "left"), axis("forward", "back")];
    if (!me || me.animation === "dead") {
      this.sent = "wait";
      return;
    }
    if (!wish[0] && !wish[1]) {
      this.course = this.blocked = null;
      this.send("wait");
      return;
    }
    if (me.animation === "push" && !this.blocked) this.blocked = { at: me.at, action: this.sent };
    if (this.blocked && between(this.blocked.at, me.at)) this.course = this.blocked = null;

    const exact = cameraHeading + bearing([0, 0], wish);
    const straight = Math.round(exact / 90) * 90;
    const heading = Math.abs(exact - straight) < SNAP_DEGREES ? straight : exact;
    if (!this.course || Math.abs(turnBetween(this.course.heading, heading)) > 3) this.course = { from: me.at, heading };
    const aim = ahead(this.course.from, heading, between(this.course.from, me.at) + AIM_AHEAD_M);
    const best = `move_${sideOf(bearing(me.at, aim))}`;
    // On a slanting course the other of its two directions slides along the obstacle.
    const others = heading === straight ? [] : [heading - 45, heading + 45].map((each) => `move_${sideOf(each)}`);
    this.send([best, ...others].find((action) => action !== this.blocked?.action) ?? best);
  }

  private send(action: string): void {
    if (action !== this.sent) this.live.act(action, action !== "wait");
    this.sent = action;
  }
}
