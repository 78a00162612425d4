/**
 * Reads the files of docs/meshes.md straight into arrays. GLTFLoader would make a Mesh of each of a forest's thousands
 * of nodes, only for us to merge them again.
 */
import { Matrix4, Quaternion, Vector3 } from "three";
import { merged, type Placed, type Shape, Surface } from "./shape";

const MAGIC = 0x46546c67;
const JSON_STARTS = 20;
const SURFACES: Record<string, number> = { decal: Surface.decal, glow: Surface.glow };
const ARRAYS = { 5123: Uint16Array, 5126: Float32Array };
const WIDTHS = { VEC3: 3, VEC4: 4 };

export interface Extras {
  id?: string;
  kind?: string;
  parent?: string;
  layer?: string;
  part?: string;
}

interface Document {
  scenes: { nodes?: number[] }[];
  nodes: {
    mesh?: number;
    children?: number[];
    translation?: number[];
    rotation?: number[];
    scale?: number[];
    extras?: Extras;
  }[];
  meshes: {
    name?: string;
    extras?: { shared?: boolean };
    primitives: { attributes: { POSITION: number; COLOR_0: number }; material: number }[];
  }[];
  materials: { name: string }[];
  accessors: {
    bufferView: number;
    byteOffset?: number;
    count: number;
    componentType: keyof typeof ARRAYS;
    type: keyof typeof WIDTHS;
  }[];
  bufferViews: { byteOffset?: number }[];
}

export interface Part extends Placed {
  /** The name of a moving part. */
  name?: string;
  /** The name under which the same shape is in other files. */
  shared?: string;
}

export interface Node extends Extras {
  /** Its own mesh and those of its children, placed in the file's space. */
  parts: Part[];
}

function entry<Item>(items: readonly Item[], index: number): Item {
  const item = items[index];
  if (item === undefined) throw new Error("the mesh file is damaged");
  return item;
}

export function readGlb(file: ArrayBuffer): Node[] {
  const header = new DataView(file);
  if (file.byteLength < JSON_STARTS || header.getUint32(0, true) !== MAGIC)
    throw new Error("the answer is no mesh file");
  const jsonLength = header.getUint32(12, true);
  const document: Document = JSON.parse(new TextDecoder().decode(new Uint8Array(file, JSON_STARTS, jsonLength)));
  const shapes = new Map<number, Shape>();

  function numbers<Numbers>(index: number): Numbers {
    const { bufferView, byteOffset = 0, count, componentType, type } = entry(document.accessors, index);
    const start = JSON_STARTS + jsonLength + 8 + (entry(document.bufferViews, bufferView).byteOffset ?? 0) + byteOffset;
    return new ARRAYS[componentType](file, start, count * WIDTHS[type]) as Numbers;
  }

  function readShape(index: number, isWater: boolean): Shape {
    const primitives = entry(document.meshes, index).primitives.map(({ attributes, material }) => {
      const paints = numbers<Uint16Array>(attributes.COLOR_0);
      const surface = SURFACES[entry(document.materials, material).name] ?? Surface.lit;
      if (!isWater) for (let alpha = 3; alpha < paints.length; alpha += 4) paints[alpha] = surface;
      const positions = numbers<Float32Array>(attributes.POSITION);
      return { shape: { positions, paints }, matrix: null };
    });
    return merged(primitives); // a copy, so that no shape keeps the whole file alive
  }

  function partsOf(index: number, outer: Matrix4 | null): Part[] {
    const { mesh, children = [], translation, rotation, scale, extras } = entry(document.nodes, index);
    let matrix = outer;
    if (translation || rotation || scale) {
      matrix = new Matrix4().compose(
        new Vector3().fromArray(translation ?? [0, 0, 0]),
        new Quaternion().fromArray(rotation ?? [0, 0, 0, 1]),
        new Vector3().fromArray(scale ?? [1, 1, 1]),
      );
      if (outer) matrix.premultiply(outer);
    }
    const inner = children.flatMap((child) => partsOf(child, matrix));
    if (mesh === undefined) return inner;
    const shape = shapes.get(mesh) ?? readShape(mesh, ["water", "foam"].includes(extras?.layer ?? ""));
    shapes.set(mesh, shape);
    const { name, extras: about } = entry(document.meshes, mesh);
    return [{ shape, matrix, name: extras?.part, shared: about?.shared ? name : undefined }, ...inner];
  }

  const roots = entry(document.scenes, 0).nodes ?? [];
  return roots.map((index) => ({ ...entry(document.nodes, index).extras, parts: partsOf(index, null) }));
}
