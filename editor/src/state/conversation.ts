/** Every request to change the world goes through here, in order, and leaves a reply to show. */
import { computed, effect, signal } from "@preact/signals";
import { isPassing, messageOf, post, randomKey } from "../api/http";
import type { Edit, Option, Outcome, Point } from "../api/types";
import { tidy, turned } from "../geometry";
import { here, lookUp, selectedIds, sketch } from "./pointing";
import { author } from "./session";
import { view } from "./view";
import { newestVersion, reachVersion, route, worldId } from "./world";

const MOST_KEPT = 100;
const FURTHEST_BEHIND_M = 60;
const POSITION = /\((-?\d+(?:\.\d+)?), (-?\d+(?:\.\d+)?)\)/;

export interface Exchange {
  key: string;
  /** The designer's words; null for a tool's edit. */
  said: string | null;
  outcome?: Outcome;
  failure?: string;
  /** Sends the same request again, which is safe even if the first one did arrive. */
  retry?: () => void;
  /** Where the result lies, if that is out of sight. */
  far?: { at: Point; radius?: number };
  /** Its question or preview no longer stands. */
  closed?: boolean;
}

export const exchanges = signal<readonly Exchange[]>([]);
export const latest = computed(() => exchanges.value.at(-1));
export const busy = computed(() => exchanges.value.some((each) => !each.outcome && !each.failure));

const standing = computed(() => (latest.value?.closed ? undefined : latest.value?.outcome));
export const options = computed(() => standing.value?.options ?? []);
/** A preview lies on one version, and lapses with it. */
export const preview = computed(() => {
  const outcome = standing.value;
  return outcome?.status === "preview" && outcome.version === newestVersion.value ? outcome : null;
});

let conversation = randomKey();
let wasDryRun = false;
let queue: Promise<unknown> = Promise.resolve();

function amend(key: string, news: Partial<Exchange>): void {
  exchanges.value = exchanges.value.map((each) => (each.key === key ? { ...each, ...news } : each));
}

export function closeLatest(): void {
  if (latest.value) amend(latest.value.key, { closed: true });
}

/** Resolves to null if the request failed; the reply then says why. */
export function change(said: string | null, send: (key: string) => Promise<Outcome>, key = randomKey()) {
  exchanges.value = [...exchanges.value.filter((each) => each.key !== key).slice(1 - MOST_KEPT), { key, said }];
  const asked = worldId.value;
  const answered: Promise<Outcome | null> = queue.then(async () => {
    try {
      if (asked !== worldId.value) return null;
      const outcome = await send(key);
      if (asked !== worldId.value) return null;
      if (outcome.status === "applied") {
        reachVersion(outcome.version);
        view.changed(outcome);
      }
      amend(key, { outcome });
      if (said !== null) offerFlight(key, outcome).catch(() => {});
      return outcome;
    } catch (error) {
      amend(key, { failure: messageOf(error), retry: isPassing(error) ? () => change(said, send, key) : undefined });
      return null;
    }
  });
  queue = answered;
  return answered;
}

export function write(suffix: string, body: object = {}, said: string | null = null) {
  const path = route(suffix);
  return change(said, (key) => post(path, { ...body, author: author.value }, key));
}

/** An orbiting camera hangs over ground that is off the screen, so "me" is a little this side of the view's middle. */
function designersPlace(): Point {
  if (view.mode !== "orbit" || view.live.avatar) return view.standpoint.position;
  const { x, y, heading, distance } = view.pose;
  return turned([x, y - Math.min(distance / 4, FURTHEST_BEHIND_M)], [x, y], heading);
}

export function say(text: string, dryRun = false) {
  wasDryRun = dryRun;
  const [position, { heading }] = [designersPlace(), view.standpoint];
  const context = {
    position: tidy(position),
    heading,
    // Until the designer has clicked, "here" is what the camera looks at.
    cursor: tidy(here.value ?? (view.live.avatar ? position : [view.pose.x, view.pose.y])),
    selection: selectedIds.value,
    sketch: sketch.value?.points.map(tidy),
    conversation,
  };
  return write("/commands", { text, context, dry_run: dryRun }, text);
}

/** A question about a previewed command leads to a preview too. */
export function answer(option: Option) {
  return say(option.label, wasDryRun);
}

export function edit(...edits: Edit[]) {
  return write("/edits", { edits });
}

export const undo = () => write("/undo");
export const redo = () => write("/redo");

export function acceptPreview(): void {
  if (!preview.value) return;
  const path = route(`/previews/${preview.value.preview}/accept`);
  change(latest.value?.said ?? null, (key) => post(path, {}, key));
}

async function offerFlight(key: string, outcome: Outcome): Promise<void> {
  if (outcome.status === "needs_clarification" || outcome.status === "refused") return;
  const objects = await lookUp([...outcome.created, ...outcome.updated].slice(0, 20), outcome.preview);
  const written = POSITION.exec(outcome.message);
  const places: { at: Point; radius?: unknown }[] = [
    ...objects,
    ...outcome.edits.flatMap(({ at, radius }) => (at ? [{ at, radius }] : [])),
    ...(written ? [{ at: [Number(written[1]), Number(written[2])] as const }] : []),
  ];
  const [first] = places;
  if (first && !objects.some(({ at }) => view.isInView(at)) && !view.isInView(first.at)) {
    amend(key, { far: { at: first.at, radius: Number(first.radius) || undefined } });
  }
}

effect(() => {
  worldId.value;
  exchanges.value = [];
  conversation = randomKey();
});
effect(() => {
  const outcome = preview.value;
  view.showPreview(outcome?.preview ? { ...outcome, preview: outcome.preview } : null);
});
effect(() => {
  const pins = options.value.flatMap(({ id, at }, index) => {
    const number = String(index + 1);
    return at ? [{ id: number, at, text: number, thing: id ? { id, at } : undefined }] : [];
  });
  view.setCandidates(pins);
});
view.on("pin", ({ group, id }) => {
  const option = options.value[Number(id) - 1];
  if (group === "candidate" && option) answer(option);
});
