/** A kind's model, drawn far face first on a plain canvas: seventy pictures need no second WebGL context. */
import { useEffect, useRef } from "preact/hooks";
import { Box3, Color, Euler, Triangle, Vector3 } from "three";
import type { Kind } from "../api/types";
import { readGlb } from "../scene/land/glb";
import { merged, type Shape } from "../scene/land/shape";

const SIZE_PX = 112;
const FULL_PAINT = 0xffff;
const TOWARD_VIEWER = new Euler(0.5, Math.PI - 0.6, 0);
const SUN = new Vector3(-0.45, 0.75, 0.5).normalize();
/** Keeps these small canvases off the graphics card, which the view needs. */
const IN_SOFTWARE: CanvasRenderingContext2DSettings = { willReadFrequently: true };

interface Face {
  corners: Vector3[];
  depth: number;
  fill: string;
}

const pictures = new Map<string, Promise<HTMLCanvasElement>>();

function visibleFaces({ positions, paints }: Shape): Face[] {
  const faces: Face[] = [];
  for (let first = 0; first < positions.length / 3; first += 3) {
    const corner = (offset: number) =>
      new Vector3().fromArray(positions, 3 * (first + offset)).applyEuler(TOWARD_VIEWER);
    const [a, b, c] = [corner(0), corner(1), corner(2)];
    const normal = Triangle.getNormal(a, b, c, new Vector3());
    if (normal.z <= 0) continue;
    const light = 0.55 + 0.85 * Math.max(0, normal.dot(SUN));
    const fill = new Color()
      .fromArray(paints, 4 * first)
      .multiplyScalar(light / FULL_PAINT)
      .getHexString();
    faces.push({ corners: [a, b, c], depth: a.z + b.z + c.z, fill: `#${fill}` });
  }
  return faces;
}

async function draw(kind: string): Promise<HTMLCanvasElement> {
  const file = await fetch(`v1/kinds/${encodeURIComponent(kind)}/mesh.glb?colors=vertex`);
  const faces = visibleFaces(merged(readGlb(await file.arrayBuffer()).flatMap(({ parts }) => parts)));
  const bounds = new Box3().setFromPoints(faces.flatMap(({ corners }) => corners));
  const [middle, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  const scale = (0.92 * SIZE_PX) / Math.max(size.x, size.y);
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE_PX, height: SIZE_PX });
  const pen = canvas.getContext("2d", IN_SOFTWARE) as CanvasRenderingContext2D;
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
        (drawn) => canvas.current?.getContext("2d", IN_SOFTWARE)?.drawImage(drawn, 0, 0),
        () => pictures.delete(kind.name),
      );
    });
    if (canvas.current) watcher.observe(canvas.current);
    return () => watcher.disconnect();
  }, [kind.name]);
  return <canvas ref={canvas} class="thumbnail" width={SIZE_PX} height={SIZE_PX} />;
}
