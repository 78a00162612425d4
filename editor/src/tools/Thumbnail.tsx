/** A kind's model, drawn far face first on a plain canvas: seventy pictures need no second WebGL context. */
import { useEffect, useRef } from "preact/hooks";
import { Box3, Color, Euler, Mesh, Triangle, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Kind } from "../api/types";

const SIZE_PX = 112;
const TOWARD_VIEWER = new Euler(0.5, Math.PI - 0.6, 0);
const SUN = new Vector3(-0.45, 0.75, 0.5).normalize();

interface Face {
  corners: Vector3[];
  depth: number;
  fill: string;
}

const pictures = new Map<string, Promise<HTMLCanvasElement>>();

function visibleFaces(mesh: Mesh): Face[] {
  const { index, attributes } = mesh.geometry;
  const { position, color } = attributes;
  const faces: Face[] = [];
  for (let first = 0; index && position && color && first < index.count; first += 3) {
    const cornerAt = (offset: number) =>
      new Vector3().fromBufferAttribute(position, index.getX(first + offset)).applyMatrix4(mesh.matrixWorld);
    const [a, b, c] = [cornerAt(0), cornerAt(1), cornerAt(2)];
    const normal = Triangle.getNormal(a, b, c, new Vector3());
    if (normal.z <= 0) continue;
    const light = 0.55 + 0.85 * Math.max(0, normal.dot(SUN));
    const fill = new Color().fromBufferAttribute(color, index.getX(first)).multiplyScalar(light).getHexString();
    faces.push({ corners: [a, b, c], depth: a.z + b.z + c.z, fill: `#${fill}` });
  }
  return faces;
}

async function draw(kind: string): Promise<HTMLCanvasElement> {
  const { scene } = await new GLTFLoader().loadAsync(`v1/kinds/${encodeURIComponent(kind)}/mesh.glb?colors=vertex`);
  scene.setRotationFromEuler(TOWARD_VIEWER);
  scene.updateMatrixWorld();
  const faces: Face[] = [];
  scene.traverse((node) => node instanceof Mesh && faces.push(...visibleFaces(node)));
  const bounds = new Box3().setFromPoints(faces.flatMap(({ corners }) => corners));
  const [middle, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  const scale = (0.92 * SIZE_PX) / Math.max(size.x, size.y);
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE_PX, height: SIZE_PX });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  for (const { corners, fill } of faces.sort((one, other) => one.depth - other.depth)) {
    pen.beginPath();
    for (const { x, y } of corners)
      pen.lineTo(SIZE_PX / 2 + (x - middle.x) * scale, SIZE_PX / 2 - (y - middle.y) * scale);
    pen.fillStyle = fill;
    pen.fill();
  }
  return canvas;
}

export function Thumbnail({ kind }: { kind: Kind }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      watcher.disconnect();
      const picture = pictures.get(kind.name) ?? draw(kind.name);
      pictures.set(kind.name, picture);
      picture.then(
        (drawn) => canvas.current?.getContext("2d")?.drawImage(drawn, 0, 0),
        () => pictures.delete(kind.name),
      );
    });
    if (canvas.current) watcher.observe(canvas.current);
    return () => watcher.disconnect();
  }, [kind.name]);
  return <canvas ref={canvas} class="thumbnail" width={SIZE_PX} height={SIZE_PX} />;
}
