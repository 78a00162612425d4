import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Matrix4,
  ShaderMaterial,
  type ShaderMaterialParameters,
  type Texture,
  Vector2,
  Vector3,
  Vector4,
} from "three";
import { type Shape, Surface } from "../land/shape";
import * as shaders from "./shaders";

/** How a vertex or an instance is tinted. */
export const Mark = { none: 0, hovered: 1, selected: 2, candidate: 3, flashing: 4, coming: 5, hidden: 6 } as const;
export type Mark = (typeof Mark)[keyof typeof Mark];

const FLASH = new Vector4(1, 0.97, 0.72, 0);
const TINTS = [
  new Vector4(0, 0, 0, 0),
  new Vector4(1, 1, 1, 0.16),
  new Vector4(1, 0.8, 0.25, 0.3),
  new Vector4(0.85, 0.45, 1, 0.5),
  FLASH,
  new Vector4(0.35, 0.85, 1, 0.28),
  new Vector4(0, 0, 0, 0),
];

/** Shared by every material. */
export const atmosphere = {
  sun: { value: new Vector3(-0.76, 0.58, 0.3).normalize() },
  haze: { value: new Vector2(100, 2000) },
  clearing: { value: new Vector3() },
  time: { value: 0 },
  tints: { value: TINTS },
  toShadow: { value: new Matrix4() },
  shadowTexel: { value: new Vector2() },
  shadowMap: { value: null as Texture | null },
};

export function setFlash(strength: number): void {
  FLASH.w = strength;
}

function material(fragmentShader: string, { defines, uniforms, ...rest }: ShaderMaterialParameters = {}) {
  const constants = { DECAL: Surface.decal, GLOW: Surface.glow, SKIRT: Surface.skirt, HIDDEN: Mark.hidden };
  const floats = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, value.toFixed(1)]));
  return new ShaderMaterial({
    vertexShader: shaders.LAND_VERTEX,
    fragmentShader,
    defines: { ...floats, MARKS: TINTS.length, ...defines },
    uniforms: { ...atmosphere, ...uniforms },
    ...rest,
  });
}

const ghost = (...tint: [number, number, number, number]) =>
  material(shaders.GHOST_FRAGMENT, { transparent: true, uniforms: { ghost: { value: new Vector4(...tint) } } });

export const materials = {
  land: material(shaders.LAND_FRAGMENT),
  /** The same again, since three.js looks its program up anew whenever one material changes between the two. */
  instances: material(shaders.LAND_FRAGMENT),
  water: material(shaders.WATER_FRAGMENT, { transparent: true, defines: { WATER: 1 } }),
  coming: ghost(0.45, 0.88, 1, 0.42),
  going: ghost(1, 0.25, 0.2, 0.72),
  sky: material(shaders.SKY_FRAGMENT, { vertexShader: shaders.SKY_VERTEX, depthWrite: false }),
  caster: material(shaders.CASTER_FRAGMENT, {
    vertexShader: shaders.CASTER_VERTEX,
    side: DoubleSide,
    colorWrite: false,
  }),
};

/** Soft shadows cost a software renderer a third of each frame, so a draft does without. */
export function setDraft(isDraft: boolean): void {
  for (const each of [materials.land, materials.instances, materials.water]) {
    if (each.defines.DRAFT === isDraft) continue;
    each.defines.DRAFT = isDraft;
    each.needsUpdate = true;
  }
}

export function geometryOf(shape: Shape): BufferGeometry {
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(shape.positions, 3))
    .setAttribute("paint", new BufferAttribute(shape.paints, 4, true))
    .setAttribute("mark", new BufferAttribute(new Float32Array(shape.positions.length / 3), 1));
}
