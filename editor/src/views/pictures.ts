/** One place as each renderer draws it. */
import { address, get } from "../api/http";
import type { Point } from "../api/types";
import { route } from "../state/world";

const RENDERERS = { reference: "Reference", unet: "U-Net", flow: "Flow" } as const;
const PICTURE_PX = 256;

export interface Shot {
  at: Point;
  span: number;
  version: number;
  tick: number;
  /** While the world plays, each picture is of the tick at which it was drawn. */
  playing: boolean;
}

export interface Picture {
  title: string;
  source: string;
  /** PSNR against the reference, where both show one tick. */
  decibels?: number;
}

async function load(renderer: string, { at: [x, y], span, version, tick }: Shot): Promise<HTMLImageElement> {
  // The server ignores `frame`; it keeps the browser from reusing the picture of an earlier tick.
  const source = address(route("/view.png"), { x, y, span, size: PICTURE_PX, renderer, version, frame: tick });
  const image = Object.assign(new Image(), { src: source });
  // An image does not say why it failed, and the same request as JSON does.
  await image.decode().catch(() => get(source).then(() => image.decode()));
  return image;
}

function bytesOf(image: HTMLImageElement): Uint8ClampedArray {
  const pen = new OffscreenCanvas(PICTURE_PX, PICTURE_PX).getContext("2d", { willReadFrequently: true });
  pen?.drawImage(image, 0, 0);
  return pen?.getImageData(0, 0, PICTURE_PX, PICTURE_PX).data ?? new Uint8ClampedArray();
}

function decibels(image: HTMLImageElement, reference: HTMLImageElement): number {
  const truth = bytesOf(reference);
  const squares = bytesOf(image).reduce((sum, value, index) => sum + (value - (truth[index] ?? 0)) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * 3 * PICTURE_PX ** 2) / Math.max(squares, 1));
}

export async function picturesOf(shot: Shot): Promise<Picture[]> {
  const drawn = Object.entries(RENDERERS).map(async ([name, title]) => ({ title, image: await load(name, shot) }));
  return (await Promise.all(drawn)).map(({ title, image }, index, [reference]) => ({
    title,
    source: image.src,
    decibels: reference && index && !shot.playing ? decibels(image, reference.image) : undefined,
  }));
}
