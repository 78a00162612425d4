import { type BufferAttribute, Mesh, type Ray, Vector3 } from "three";
import type { Creature } from "../../live/api";
import type { Lens } from "../cameras/lens";
import { geometryOf, Mark, materials } from "../graphics/materials";
import { Block } from "../land/block";
import type { Land } from "../land/land";
import { merged, transformInto, vertexCount } from "../land/shape";
import { pointOf, spot } from "../space";
import { Actor } from "./actor";
import type { Models } from "./models";

const MOST_DRAWN = 300;
const SMALLEST_PIXELS = 1.5;

/** The last three bits of the id's CRC-32, by which the mesher chooses too, so that an export shows the same face. */
function variantOf(id: string): number {
  let crc = -1;
  for (const byte of new TextEncoder().encode(id)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc & 7;
}

/** Every creature in one mesh, posed on the processor: one draw call, whatever their kinds and colours. */
export class Crowd {
  readonly mesh = new Mesh(geometryOf(merged([])), materials.land);
  readonly actors = new Map<string, Actor>();
  /** Those that the mesh holds, in its order. */
  drawn: Actor[] = [];
  markOf: (actor: Actor) => Mark = () => Mark.none;
  private drawnParts: Actor["parts"][] = [];
  private readonly moved = new Set<Actor>();

  constructor(
    private readonly land: Land,
    private readonly lens: Lens,
    private readonly models: Models,
  ) {
    this.mesh.frustumCulled = false;
  }

  /** True if one that was drawn has gone. */
  hear(records: readonly Creature[]): boolean {
    const ids = new Set(records.map(({ id }) => id));
    for (const id of this.actors.keys()) if (!ids.has(id)) this.actors.delete(id);
    for (const record of records) {
      const known = this.actors.get(record.id);
      if (known?.record === record) continue;
      const actor = known ?? new Actor(record);
      const hasNewLook = known?.record.attributes !== record.attributes;
      this.actors.set(record.id, actor);
      if (known) actor.hear(record, this.land);
      else actor.ground(this.land);
      if (hasNewLook) this.dress(actor);
    }
    return this.drawn.some(({ record }) => !ids.has(record.id));
  }

  dressAll(): void {
    for (const actor of this.actors.values()) this.dress(actor);
  }

  groundAll(): void {
    for (const actor of this.actors.values()) actor.ground(this.land);
  }

  /** Returns whether any is still on the move, and whether that can be seen. */
  advance(seconds: number, isPlaying: boolean): { isMoving: boolean; isSeen: boolean } {
    const moving = [...this.actors.values()].filter((actor) => actor.advance(seconds, isPlaying));
    for (const actor of moving) this.moved.add(actor);
    const isSeen = moving.some((actor) => this.isLargeEnough(actor) && this.lens.frustum.intersectsBox(actor.bounds));
    return { isMoving: moving.length > 0, isSeen };
  }

  /** Brings the mesh up to date, before a frame. */
  pose(): void {
    const isNew = this.cast();
    const { geometry, position: anchor } = this.mesh;
    const positions = geometry.getAttribute("position") as BufferAttribute;
    const marks = geometry.getAttribute("mark") as BufferAttribute;
    let next = 0;
    for (const actor of this.drawn) {
      const first = next;
      const matrices = isNew || this.moved.has(actor) ? actor.posture(anchor) : [];
      actor.parts?.forEach(({ shape }, index) => {
        const matrix = matrices[index];
        if (matrix) transformInto(positions.array as Float32Array, 3 * next, shape.positions, matrix);
        next += vertexCount(shape);
      });
      marks.array.fill(this.markOf(actor), first, next);
    }
    positions.needsUpdate = this.moved.size > 0 || isNew;
    marks.needsUpdate = true;
    this.mesh.visible = next > 0;
    this.moved.clear();
  }

  meet(ray: Ray, range: number): { actor: Actor; distance: number } | null {
    const hits = this.drawn.flatMap((actor) => {
      const distance = ray.intersectBox(actor.bounds, new Vector3())?.distanceTo(ray.origin) ?? Infinity;
      return distance < range ? [{ actor, distance }] : [];
    });
    return hits.sort((a, b) => a.distance - b.distance)[0] ?? null;
  }

  private dress(actor: Actor): void {
    const { id, kind, attributes } = actor.record;
    actor.dress(this.models.partsOf(kind, attributes, variantOf(id)));
  }

  private isLargeEnough(actor: Actor): boolean {
    return actor.isGrounded && actor.size.y / this.lens.metresAPixel(actor.place) > SMALLEST_PIXELS;
  }

  /** Chooses who is drawn. True if the mesh had to be made anew. */
  private cast(): boolean {
    const eye = this.lens.camera.position;
    let drawn = [...this.actors.values()].filter((actor) => actor.parts && this.isLargeEnough(actor));
    if (drawn.length > MOST_DRAWN) {
      const nearest = new Set(
        drawn.toSorted((a, b) => a.place.distanceTo(eye) - b.place.distanceTo(eye)).slice(0, MOST_DRAWN),
      );
      drawn = drawn.filter((actor) => nearest.has(actor));
    }
    const anchor = spot(Block.holding(pointOf(eye), 2).centre, 0);
    const isSame = (actor: Actor, at: number) => actor === this.drawn[at] && actor.parts === this.drawnParts[at];
    if (anchor.equals(this.mesh.position) && drawn.length === this.drawn.length && drawn.every(isSame)) return false;
    this.drawn = drawn;
    this.drawnParts = drawn.map(({ parts }) => parts);
    this.mesh.position.copy(anchor);
    this.mesh.geometry.dispose();
    this.mesh.geometry = geometryOf(
      merged(drawn.flatMap(({ parts }) => parts ?? []).map(({ shape }) => ({ shape, matrix: null }))),
    );
    return true;
  }
}
