import { Group, InstancedBufferAttribute, InstancedMesh, MathUtils, Matrix4 } from "three";
import { geometryOf, materials } from "../graphics/materials";
import { CASTERS } from "../graphics/shadows";
import type { Body, Piece } from "./piece";
import type { Shape } from "./shape";

const IDENTITY = new Matrix4();

interface Pool {
  mesh: InstancedMesh;
  /** The instances in sight come first, so that the view's pass can stop after them. */
  inSight: number;
  all: number;
}

/** One draw call for each shared shape, however many tiles hold it. */
export class Pools {
  readonly group = new Group();
  private readonly pools = new Map<string, Pool>();

  fill(pieces: readonly Piece[], isInSight: (piece: Piece) => boolean): void {
    const wanted = new Map<string, { seen: Body[]; unseen: Body[] }>();
    for (const piece of pieces) {
      if (piece.instances.size) this.group.position.copy(piece.corner);
      for (const [name, bodies] of piece.instances) {
        const lists = wanted.get(name) ?? { seen: [], unseen: [] };
        wanted.set(name, lists);
        const list = isInSight(piece) ? lists.seen : lists.unseen;
        for (const body of bodies) list.push(body);
      }
    }
    for (const name of this.pools.keys()) if (!wanted.has(name)) this.remove(name);
    for (const [name, { seen, unseen }] of wanted) this.write(name, seen.concat(unseen), seen.length);
  }

  prepare(pass: "view" | "shadow"): void {
    for (const { mesh, inSight, all } of this.pools.values()) {
      mesh.count = pass === "view" ? inSight : all;
      mesh.visible = mesh.count > 0;
    }
  }

  private write(name: string, bodies: Body[], inSight: number): void {
    const mesh = this.meshFor(name, bodies[0]?.parts[0]?.shape as Shape, bodies.length);
    const marks = mesh.geometry.getAttribute("mark");
    const [matrix, anchor] = [new Matrix4(), this.group.position];
    bodies.forEach(({ parts, piece, mark }, index) => {
      const { elements } = matrix.copy(parts[0]?.matrix ?? IDENTITY);
      elements[12] += piece.corner.x - anchor.x;
      elements[14] += piece.corner.z - anchor.z;
      mesh.setMatrixAt(index, matrix);
      marks.setX(index, mark);
    });
    mesh.instanceMatrix.needsUpdate = marks.needsUpdate = true;
    this.pools.set(name, { mesh, inSight, all: bodies.length });
  }

  private meshFor(name: string, shape: Shape, count: number): InstancedMesh {
    const known = this.pools.get(name)?.mesh;
    if (known && known.instanceMatrix.count >= count) return known;
    this.remove(name);
    const room = MathUtils.ceilPowerOfTwo(count);
    const geometry = geometryOf(shape).setAttribute("mark", new InstancedBufferAttribute(new Float32Array(room), 1));
    const mesh = new InstancedMesh(geometry, materials.instances, room);
    mesh.frustumCulled = false;
    mesh.renderOrder = -1; // before the ground that they hide
    mesh.layers.enable(CASTERS);
    this.group.add(mesh);
    return mesh;
  }

  private remove(name: string): void {
    const mesh = this.pools.get(name)?.mesh;
    mesh?.removeFromParent().geometry.dispose();
    mesh?.dispose();
    this.pools.delete(name);
  }
}
