import { useEffect, useRef } from "preact/hooks";
import type { Kind } from "../api/types";
import { readGlb } from "../scene/land/glb";
import { merged } from "../scene/land/shape";
import { drawModel } from "./drawModel";

/** Twice what it is shown at, which smooths its edges. */
const SIZE_PX = 104;
/** Keeps these small canvases off the graphics card, which the view needs. */
const IN_SOFTWARE: CanvasRenderingContext2DSettings = { willReadFrequently: true };

const pictures = new Map<string, Promise<ImageData>>();

async function draw(kind: string): Promise<ImageData> {
  const file = await fetch(`v1/kinds/${encodeURIComponent(kind)}/mesh.glb?colors=vertex`);
  return drawModel(merged(readGlb(await file.arrayBuffer()).flatMap(({ parts }) => parts)), SIZE_PX);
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
        (drawn) => canvas.current?.getContext("2d", IN_SOFTWARE)?.putImageData(drawn, 0, 0),
        () => pictures.delete(kind.name),
      );
    });
    if (canvas.current) watcher.observe(canvas.current);
    return () => watcher.disconnect();
  }, [kind.name]);
  return <canvas ref={canvas} class="thumbnail" width={SIZE_PX} height={SIZE_PX} />;
}
