import {
  BufferAttribute,
  type BufferGeometry,
  CircleGeometry,
  IcosahedronGeometry,
  MathUtils,
  Mesh,
  SphereGeometry,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { atmosphere, materials } from "./materials";

const RADIUS = 100;
const CLOUDS = 26;
const GOLDEN_ANGLE = 2.39996;

type Paint = (normal: Vector3) => number[];

function painted(source: BufferGeometry, paint: Paint): BufferGeometry {
  const geometry = source.index ? source.toNonIndexed() : source;
  geometry.computeVertexNormals();
  const normals = geometry.getAttribute("normal");
  const paints = Array.from({ length: normals.count }, (_, at) =>
    paint(new Vector3().fromBufferAttribute(normals, at)),
  );
  return geometry.setAttribute("paint", new BufferAttribute(new Float32Array(paints.flat()), 4));
}

function cloud(index: number): BufferGeometry[] {
  const roll = (salt: number) => MathUtils.euclideanModulo(Math.sin(index * 91.7 + salt * 17.3) * 4375.85, 1);
  const rise = 0.1 + 0.42 * (index / CLOUDS) ** 1.8;
  const size = 1.1 + 6 * rise * (0.6 + 0.6 * roll(0));
  const paint: Paint = (normal) => {
    const lit = 0.5 + 0.3 * normal.dot(atmosphere.sun.value) + 0.3 * normal.y;
    return [0.87 + 0.15 * lit, 0.9 + 0.11 * lit, 0.96 + 0.03 * lit, Math.min(0.95, 0.35 + 2.4 * rise)];
  };
  // The outer puffs first: the sky is painted in order, without depth.
  return [-2, 2, -1, 1, 0].map((place) => {
    const radius = size * (1.15 - 0.27 * Math.abs(place)) * (0.75 + 0.5 * roll(place + 3));
    const puff = new IcosahedronGeometry(radius, 1).rotateY(roll(place + 9) * 6);
    const corners = puff.getAttribute("position");
    for (let at = 0; at < corners.count; at++) corners.setY(at, Math.max(corners.getY(at), -0.15 * size) * 0.7);
    puff.scale(1.35, 1, 1).translate(place * size * 1.15, 0, -RADIUS);
    return painted(puff.rotateX(rise).rotateY(index * GOLDEN_ANGLE), paint);
  });
}

/** The dome, the sun and the clouds as one mesh, which its shader keeps behind everything. */
export function createSky(): Mesh {
  const dome = painted(new SphereGeometry(RADIUS, 40, 48).scale(-1, 1, 1), () => [0, 0, 0, 0]);
  const disc = new CircleGeometry(2.6, 24).rotateY(Math.PI).translate(0, 0, RADIUS).lookAt(atmosphere.sun.value);
  const clouds = Array.from({ length: CLOUDS }, (_, index) => cloud(index)).flat();
  const sky = new Mesh(mergeGeometries([dome, painted(disc, () => [1, 0.99, 0.92, 1]), ...clouds]), materials.sky);
  sky.frustumCulled = false;
  sky.renderOrder = 1; // after the land, which spares most of its pixels
  return sky;
}
