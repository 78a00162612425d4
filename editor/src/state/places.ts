/** The names of places around the camera, and going to them. */
import { computed, effect, signal } from "@preact/signals";
import { list } from "../api/http";
import type { Place, Point } from "../api/types";
import { snapped } from "../geometry";
import { kindOf } from "./catalogue";
import { here, select } from "./pointing";
import { pose, view, viewStatus } from "./view";
import { pastVersion, route, shownVersion, worldId } from "./world";

const STEP_M = 512;
const REACH_M = 1536;
const REST_MS = 500;

const nearby = signal<readonly Place[]>([]);
const square = computed(() => snapped([pose.value.x, pose.value.y], STEP_M).join());
const landed = computed(() => viewStatus.value.landed);

export function placesAround([x, y]: Point, reach: number): Promise<Place[]> {
  return list<Place>(route("/places"), { x, y, reach, version: pastVersion.peek() });
}

export function isSettlement(place: Place): boolean {
  return kindOf(place.kind)?.groups.includes("settlement") ?? false;
}

export function goTo(place: Pick<Place, "at"> & Partial<Place>): void {
  view.flyTo(place.at, place.radius ?? undefined);
  here.value = place.at;
  select(place.id && !place.intended ? [place.id] : []);
}

effect(() => {
  worldId.value;
  nearby.value = [];
});
effect(() => {
  shownVersion.value;
  if (!worldId.value || !landed.value) return;
  const [x = 0, y = 0] = square.value.split(",").map(Number);
  let current = true;
  const timer = setTimeout(async () => {
    const places = await placesAround([x, y], REACH_M).catch(() => null);
    if (current && places) nearby.value = places;
  }, REST_MS);
  return () => {
    current = false;
    clearTimeout(timer);
  };
});
effect(() =>
  view.setPlaces(nearby.value.filter(isSettlement).map(({ id, at, name }) => ({ id, at, text: name ?? "" }))),
);
view.on("pin", ({ group, id }) => {
  const place = nearby.value.find((each) => each.id === id);
  if (group === "place" && place) goTo(place);
});
