import type { Vector3 } from "three";
import type { Point } from "../api";
import { atmosphere } from "./materials";

/** A landmark "far to the north" is 5 km off, and must show. */
const LEAST_RANGE_M = 6_400;
const EVERYWHERE_M = 40_000;
const CLEARS_IN_S = 0.35;

/** The haze that ends the view before the land ends, and the mist that hides land which has yet to come. */
export class Fog {
  private range = LEAST_RANGE_M;
  private start = 0;
  private centre: Point = [0, 0];
  private radius = 0;
  private goal = 0;

  /** Returns how far land must reach for a camera at this distance. */
  reachFor(distance: number): number {
    this.range = LEAST_RANGE_M + 2.2 * distance;
    this.start = 40 + 0.9 * distance;
    return this.range;
  }

  /** Hides all beyond a radius. The mist closes at once, and lifts gently. */
  hide(centre: Point, radius: number): void {
    this.centre = centre;
    this.goal = Math.min(radius, EVERYWHERE_M);
  }

  /** True if the picture has changed. */
  advance(seconds: number, isGradual: boolean): boolean {
    const before = this.radius;
    const grown = (before + 40) * Math.exp(seconds / CLEARS_IN_S);
    this.radius = isGradual ? Math.min(this.goal, grown) : this.goal;
    return this.radius !== before;
  }

  seenFrom(eye: Vector3): void {
    // A little short of the range, since the camera moves on between two choices of land.
    atmosphere.haze.value.set(this.start, 0.96 * this.range);
    atmosphere.clearing.value.set(this.centre[0] - eye.x, -this.centre[1] - eye.z, Math.max(0.01, this.radius));
  }
}
