/** Letting time pass, and taking an avatar. */
import { effect, signal } from "@preact/signals";
import { post } from "../api/http";
import { closeLatest, write } from "./conversation";
import { notifyFailure } from "./notices";
import { here, select } from "./pointing";
import { toolName } from "./tools";
import { link, running, view } from "./view";
import { mayEdit, route, worldId } from "./world";

export const inPlay = signal(false);
/** Time has run on this page, so creatures may have strayed or died. */
export const hasPlayed = signal(false);
let startedTheClock = false;

export function run(on: boolean): Promise<unknown> {
  hasPlayed.value ||= on;
  return post(route(on ? "/play" : "/pause")).catch(notifyFailure);
}

export function resetCreatures(): void {
  hasPlayed.value = false;
  write("/creatures/reset");
}

export function startPlay(): void {
  startedTheClock = !running.value;
  inPlay.value = true;
  toolName.value = "select";
  select([]);
  closeLatest();
  view.startPlay(here.value && view.isInView(here.value) ? here.value : [view.pose.x, view.pose.y]);
  here.value = null;
  view.focus();
  run(true);
}

export function stopPlay(): void {
  inPlay.value = false;
  view.stopPlay();
  if (startedTheClock && !view.live.colleagues.some(({ role }) => role === "player")) run(false);
}

view.live.on("avatar", (avatar) => avatar === null && inPlay.value && link.value === "connected" && stopPlay());
effect(() => {
  worldId.value;
  hasPlayed.value = false;
  inPlay.value = false;
});
effect(() => {
  if (!mayEdit.value && inPlay.peek()) stopPlay();
});
