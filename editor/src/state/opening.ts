/** From an address to an open world. */
import { batch, effect, signal } from "@preact/signals";
import { get, isPassing, list, messageOf, Problem, post } from "../api/http";
import type { World } from "../api/types";
import { type Address, readAddress, takeToken, worldAddress } from "./address";
import { kept } from "./kept";
import { displayName, loadSession, mayMakeWorlds, mustSignIn, signIn } from "./session";
import { cameraMode, pose, view } from "./view";
import { newestVersion, pastVersion, route, showVersion, world } from "./world";

const FIRST_WORLD = { name: "First world" };
const RETRY_MS = 3000;

/** Why no world is open. */
export const obstacle = signal<{ heading: string; detail: string; passing?: boolean } | null>(null);
export const signInFault = signal<string | null>(null);
const lastWorld = kept("world", "");

export async function start(): Promise<void> {
  const token = takeToken();
  try {
    if (token) await signIn(token).catch((error) => (signInFault.value = messageOf(error)));
    await loadSession();
    if (mustSignIn.value) return;
    const address = readAddress();
    const found = address.world ? await get<World>(`v1/worlds/${encodeURIComponent(address.world)}`) : await usual();
    if (!found) return leave("No world is shared with you yet", "Ask an owner to give you a role in one.");
    if (!address.world) history.replaceState(null, "", worldAddress(found.id));
    enter(found, address);
  } catch (error) {
    if (error instanceof Problem && error.status === 404) {
      return leave("There is no such world", "It may have been deleted, or not shared with you.");
    }
    const passing = isPassing(error);
    obstacle.value = { heading: "The world can't be opened", detail: messageOf(error), passing };
    if (passing) setTimeout(start, RETRY_MS);
  }
}

/** The world that was open last, else the newest, else a first one. */
async function usual(): Promise<World | undefined> {
  const worlds = await list<World>("v1/worlds", { limit: 1000 });
  const known = worlds.find((each) => each.id === lastWorld.value) ?? worlds.at(-1);
  return known ?? (mayMakeWorlds.value ? post<World>("v1/worlds", FIRST_WORLD) : undefined);
}

export function openWorld(opened: World, { keepCamera = false } = {}): void {
  history.pushState(null, "", worldAddress(opened.id));
  enter(opened, { world: opened.id, pose: keepCamera ? view.pose : undefined });
}

export async function fork(version: number, name: string): Promise<void> {
  openWorld(await post<World>(route("/fork"), { version, name }), { keepCamera: true });
}

function enter(opened: World, address: Address): void {
  view.open(opened.id, { name: displayName.value, pose: address.pose, mode: address.mode });
  batch(() => {
    world.value = opened;
    newestVersion.value = opened.version;
    pastVersion.value = obstacle.value = null;
    pose.value = { ...view.pose };
    cameraMode.value = view.mode;
    lastWorld.value = opened.id;
  });
  if (address.version !== undefined) showVersion(address.version);
  document.title = `${opened.name} · Worldwright`;
}

export function leave(heading: string, detail: string): void {
  view.close();
  world.value = null;
  obstacle.value = { heading, detail };
}

view.live.on("link", (link) => {
  if (link === "gone") leave("This world is gone", "It was deleted, or is no longer shared with you.");
  if (link === "denied") loadSession().catch(() => {});
});
effect(() => view.live.rename(displayName.value));
addEventListener("popstate", () => readAddress().world !== world.value?.id && start());
