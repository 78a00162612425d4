/** The address holds the world, the camera and the version, so that a link shows the same view. */
import { effect } from "@preact/signals";
import type { CameraMode, Pose } from "../scene/api";
import { cameraMode, pose } from "./view";
import { pastVersion, worldId } from "./world";

const POSE_FIELDS = ["x", "y", "heading", "pitch", "distance"] as const;
const WORLD_EDGE_M = 10_000_000;
/** Browsers throttle a page that rewrites its address many times a second. */
const WRITE_EVERY_MS = 400;

export interface Address {
  world: string | null;
  pose?: Partial<Pose>;
  mode?: CameraMode;
  version?: number;
}

export function readAddress(): Address {
  const query = new URLSearchParams(location.search);
  const numbers = (query.get("camera") ?? "").split(",").map(Number.parseFloat);
  const fields = POSE_FIELDS.map((name, index) => [name, numbers[index] ?? Number.NaN] as const);
  const usable = fields.filter(([, value]) => Math.abs(value) <= WORLD_EDGE_M);
  const mode = (["fly", "walk"] as const).find((each) => each === query.get("mode"));
  const version = /^\d+$/.test(query.get("version") ?? "") ? Number(query.get("version")) : undefined;
  return { world: query.get("world"), pose: Object.fromEntries(usable), mode, version };
}

/** A sign-in link carries its token after the #, which is taken out of the address at once. */
export function takeToken(): string | null {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token;
}

export function worldAddress(id: string): string {
  return `?world=${encodeURIComponent(id)}`;
}

export function keepAddress(): void {
  let timer: number | undefined;
  let wanted = { world: "", search: "" };
  effect(() => {
    if (worldId.value === null) return;
    const camera = POSE_FIELDS.map((name) => Number(pose.value[name].toFixed(1))).join(",");
    const mode = cameraMode.value === "orbit" ? "" : `&mode=${cameraMode.value}`;
    const version = pastVersion.value === null ? "" : `&version=${pastVersion.value}`;
    wanted = { world: worldId.value, search: `${worldAddress(worldId.value)}&camera=${camera}${mode}${version}` };
    if (timer !== undefined) return;
    timer = window.setTimeout(() => {
      timer = undefined;
      if (readAddress().world === wanted.world) history.replaceState(null, "", wanted.search);
    }, WRITE_EVERY_MS);
  });
}
