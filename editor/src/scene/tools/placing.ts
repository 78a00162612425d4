import { Matrix4 } from "three";
import type { Point, Tool } from "../api";
import { materials } from "../graphics/materials";
import { onSurface } from "../marks/footprint";
import { Ghost } from "../marks/ghost";
import type { Parts } from "../parts";
import { compass, spot } from "../space";

const TURN_DEGREES = 45;
const MOST_PARTS = 200;

/** The ghost of what the palette is about to place. */
export class Placing {
  heading = 0;
  private readonly ghost: Ghost;
  private at: Point | null = null;

  constructor(private readonly parts: Parts) {
    this.ghost = new Ghost(parts, materials.coming);
  }

  /** Call again when models have come. An area has no ghost, only a ring. */
  show(tool: Tool): void {
    const isModelled = tool.name === "place" && (tool.parts || !tool.radius);
    const things = isModelled ? (tool.parts ?? [{ ...tool, at: [0, 0] as Point }]) : [];
    const shapes = things.slice(0, MOST_PARTS).flatMap(({ kind, at, attributes }) => {
      const whole = new Matrix4()
        .makeRotationY((-Number(attributes?.heading ?? 0) * Math.PI) / 180)
        .setPosition(spot(at, 0));
      const parts = this.parts.models.partsOf(kind, attributes) ?? [];
      return parts.map(({ shape, matrix }) => ({ shape, matrix: matrix ? whole.clone().multiply(matrix) : whole }));
    });
    this.ghost.fill(shapes);
    this.moveTo(this.at);
  }

  moveTo(at: Point | null): void {
    this.at = at;
    this.ghost.put(at && onSurface(this.parts, at), this.heading);
  }

  turn(isBackward: boolean): void {
    this.heading = compass(this.heading + (isBackward ? -TURN_DEGREES : TURN_DEGREES));
    this.moveTo(this.at);
  }
}
