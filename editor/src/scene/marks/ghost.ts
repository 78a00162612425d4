import { type Material, Matrix4, Mesh, Vector3 } from "three";
import type { Actor } from "../creatures/actor";
import { geometryOf } from "../graphics/materials";
import { Need } from "../graphics/pacer";
import type { Body } from "../land/piece";
import { merged, type Placed } from "../land/shape";
import type { Parts } from "../parts";

export function bodyParts({ parts, piece }: Body, anchor: Vector3): Placed[] {
  const shift = new Matrix4().makeTranslation(piece.corner.clone().sub(anchor));
  return parts.map(({ shape, matrix }) => ({ shape, matrix: matrix ? shift.clone().multiply(matrix) : shift }));
}

export function actorParts(actor: Actor, anchor: Vector3): Placed[] {
  const matrices = actor.posture(anchor);
  const lower = new Matrix4().makeTranslation(0, -anchor.y, 0);
  return (actor.parts ?? []).map(({ shape }, at) => ({ shape, matrix: matrices[at]?.premultiply(lower) ?? null }));
}

/** A see-through copy of some things, which can be moved and turned as one. */
export class Ghost {
  private mesh: Mesh | null = null;

  constructor(
    private readonly parts: Parts,
    private readonly material: Material,
  ) {}

  get isShown(): boolean {
    return !!this.mesh?.visible;
  }

  /** The shapes count from the anchor. */
  fill(shapes: readonly Placed[], anchor = new Vector3()): void {
    if (!this.mesh && !shapes.length) return;
    this.mesh?.removeFromParent().geometry.dispose();
    this.mesh = shapes.length ? new Mesh(geometryOf(merged(shapes)), this.material) : null;
    this.mesh?.position.copy(anchor);
    if (this.mesh) this.parts.extras.add(this.mesh);
    this.parts.pacer.ask(Need.change);
  }

  /** Null hides it. */
  put(anchor: Vector3 | null, heading = 0): void {
    if (!this.mesh || !(anchor || this.mesh.visible)) return;
    this.mesh.visible = !!anchor;
    if (anchor) this.mesh.position.copy(anchor);
    this.mesh.rotation.y = (-heading * Math.PI) / 180;
    this.parts.pacer.ask(Need.camera); // it follows the pointer, so a quick draft serves best
  }
}
