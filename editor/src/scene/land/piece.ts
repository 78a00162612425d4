import { Box3, type BufferAttribute, Group, Mesh, Sphere, type Vector3 } from "three";
import type { Point } from "../api";
import { geometryOf, Mark, materials } from "../graphics/materials";
import { CASTERS } from "../graphics/shadows";
import { spot } from "../space";
import type { Block } from "./block";
import type { Node, Part } from "./glb";
import { Relief } from "./relief";
import { boundsOf, flagSkirts, merged, type Shape, vertexCount } from "./shape";

/** A shared shape that a piece holds fewer of is merged in, which spares the draw call that its pool would cost. */
const FEWEST_INSTANCES = 5;

/** An object as one piece holds it. Its parts and bounds count from the piece's corner. */
export interface Body {
  id: string;
  kind: string;
  parent: string | undefined;
  parts: Part[];
  bounds: Box3;
  piece: Piece;
  mark: Mark;
  /** Its run of the piece's merged vertices, which is empty for an instance. */
  vertices: [number, number];
}

/** A drawable block of land: one mesh of all that is opaque, one of water, and instances for the pools. */
export class Piece {
  readonly group = new Group();
  readonly corner: Vector3;
  /** In the scene's space. */
  readonly bounds = new Box3();
  readonly bodies: Body[] = [];
  readonly instances = new Map<string, Body[]>();
  /** What has no id: the ground, and all else of a coarse block. It comes last among the merged vertices. */
  readonly backdrop: Shape;
  readonly water: Shape | null;
  private readonly ground: Shape;
  private readonly meshes: Mesh[] = [];
  private reliefs: { ground: Relief; water: Relief | null } | undefined;

  constructor(
    readonly block: Block,
    readonly etag: string | null,
    nodes: readonly Node[],
  ) {
    this.corner = spot([block.x, block.y], 0);
    const layer = (...names: string[]) =>
      names.flatMap((name) => nodes.filter((node) => node.layer === name)).flatMap((node) => node.parts);
    const unique = this.collectBodies(nodes);
    this.ground = merged(layer("ground"));
    flagSkirts(this.ground);
    // What stands on the ground is drawn before it, which spares the pixels behind.
    const rest = layer("scenery", "decals");
    this.backdrop = rest.length ? merged([...rest, { shape: this.ground, matrix: null }]) : this.ground;
    const opaque = unique.length ? merged([...unique, { shape: this.backdrop, matrix: null }]) : this.backdrop;
    this.addMesh(opaque, materials.land).layers.enable(CASTERS);
    this.water = layer("water").length ? merged(layer("water", "foam")) : null;
    if (this.water) this.addMesh(this.water, materials.water).renderOrder = -1; // under ghosts
    for (const body of this.bodies) this.bounds.union(body.bounds);
    this.bounds.translate(this.corner);
    this.group.position.copy(this.corner);
  }

  groundAt([x, y]: Point): number | null {
    return this.relief().ground.at(x - this.block.x, y - this.block.y);
  }

  waterAt([x, y]: Point): number | null {
    return this.relief().water?.at(x - this.block.x, y - this.block.y) ?? null;
  }

  /** True if that changed anything. */
  markBodies(markOf: (body: Body) => Mark): boolean {
    let hasChanged = false;
    for (const body of this.bodies) {
      const mark = markOf(body);
      if (mark === body.mark) continue;
      body.mark = mark;
      hasChanged = true;
      this.editMarks(0, (marks) => marks.fill(mark, ...body.vertices));
    }
    return hasChanged;
  }

  /** Marks the vertices of the backdrop and the water that are flagged, and clears the others. */
  markLand(mark: Mark, flags: { backdrop: Uint8Array; water: Uint8Array } | null): void {
    [this.backdrop, this.water].forEach((shape, index) => {
      if (!shape) return;
      const flagged = index ? flags?.water : flags?.backdrop;
      this.editMarks(index, (marks) => {
        const start = marks.length - vertexCount(shape);
        for (let at = start; at < marks.length; at++) marks[at] = flagged?.[at - start] ? mark : Mark.none;
      });
    });
  }

  /** Frees what the graphics device holds of it. It can still be drawn, and is then uploaded again. */
  release(): void {
    for (const mesh of this.meshes) mesh.geometry.dispose();
  }

  /** Returns the parts that are no instances. */
  private collectBodies(nodes: readonly Node[]): Part[] {
    const sharedName = ({ parts }: Node) => (parts.length === 1 ? parts[0]?.shared : undefined);
    const counts = new Map<string | undefined, number>();
    for (const node of nodes) counts.set(sharedName(node), (counts.get(sharedName(node)) ?? 0) + 1);
    const unique: Part[] = [];
    let next = 0;
    for (const node of nodes) {
      const { id, kind = "", parent, parts } = node;
      if (id === undefined) continue;
      const bounds = parts.reduce((box, part) => box.union(boundsOf(part)), new Box3());
      const body: Body = { id, kind, parent, parts, bounds, piece: this, mark: Mark.none, vertices: [next, next] };
      this.bodies.push(body);
      const name = sharedName(node);
      if (name && (counts.get(name) ?? 0) >= FEWEST_INSTANCES) {
        if (!this.instances.get(name)?.push(body)) this.instances.set(name, [body]);
      } else {
        unique.push(...parts);
        next += parts.reduce((sum, { shape }) => sum + vertexCount(shape), 0);
        body.vertices[1] = next;
      }
    }
    return unique;
  }

  private addMesh(shape: Shape, material: Mesh["material"]): Mesh {
    const mesh = new Mesh(geometryOf(shape), material);
    const box = boundsOf({ shape, matrix: null });
    mesh.geometry.boundingSphere = box.getBoundingSphere(new Sphere());
    this.bounds.union(box);
    this.meshes.push(mesh);
    this.group.add(mesh);
    return mesh;
  }

  private editMarks(mesh: number, edit: (marks: Float32Array) => void): void {
    const marks = this.meshes[mesh]?.geometry.getAttribute("mark") as BufferAttribute;
    edit(marks.array as Float32Array);
    marks.needsUpdate = true;
  }

  private relief() {
    const { size } = this.block;
    this.reliefs ??= { ground: new Relief(this.ground, size), water: this.water && new Relief(this.water, size) };
    return this.reliefs;
  }
}
