import type { Creature, Report } from "../../live/api";
import type { Figure } from "../marks/drawing";
import type { Label } from "../marks/labels";
import type { Annotator, Parts } from "../parts";
import { ahead, spot } from "../space";
import type { Actor } from "./actor";

const NAMES_WITHIN_M = 55;
const NEWS_WITHIN_M = 320;
const SPEECH_MS = 7_000;
const FULL_HEALTH = 100;
const ORDERS: Record<string, string> = {
  go_to: "on the way",
  follow: "following",
  guard: "guarding",
  patrol: "on patrol",
  attack: "attacking",
  flee: "fleeing",
  wander: "wandering",
};

function doing({ animation, attributes: { order }, progress }: Creature): string | undefined {
  if (animation === "dead") return "dead";
  if (animation === "strike" || animation === "shoot") return "fighting";
  if (progress?.status === "blocked") return "cannot get there";
  if (progress?.status === "done" || (progress?.status === "arrived" && order?.action === "go_to")) return undefined;
  return order ? ORDERS[order.action] : undefined;
}

/** What floats over creatures: name, order, health and speech; and their missiles. */
export class Tags implements Annotator {
  private readonly speeches = new Map<string, Report>();

  constructor(
    private readonly parts: Parts,
    private readonly isSelected: (id: string) => boolean,
  ) {
    parts.live.on("report", (report) => {
      this.speeches.set(report.creature, report);
      parts.annotate();
      setTimeout(() => {
        if (this.speeches.get(report.creature) === report) this.speeches.delete(report.creature);
        parts.annotate();
      }, SPEECH_MS);
    });
  }

  labels(): Label[] {
    return this.parts.crowd.drawn.flatMap((actor) => this.tag(actor) ?? []);
  }

  figures(): Figure[] {
    return this.parts.crowd.drawn.flatMap(({ record: { body, attributes }, at, place, size }) => {
      const cells = body?.shot;
      if (!cells) return [];
      const flown = (metres: number) => spot(ahead(at, attributes.heading ?? 0, metres), place.y + 0.7 * size.y);
      return [{ style: "missile", places: [flown(cells - 0.8), flown(cells)] }];
    });
  }

  private tag(actor: Actor): Label | null {
    const { live, lens } = this.parts;
    const { id, name, kind, attributes, avatar } = actor.record;
    const [note, speech] = [doing(actor.record), this.speeches.get(id)?.message];
    const left = attributes.health ?? FULL_HEALTH;
    const health = left < FULL_HEALTH && !actor.isDead ? left / FULL_HEALTH : undefined;
    const hasNews = !!(note || speech || health || avatar || this.isSelected(id));
    const distance = actor.place.distanceTo(lens.camera.position);
    if (distance > (hasNews ? NEWS_WITHIN_M : name ? NAMES_WITHIN_M : 0)) return null;
    const color = live.colleagues.find((colleague) => colleague.avatar === id)?.color;
    const rank = (hasNews ? 3 : 5) + distance / NEWS_WITHIN_M;
    const style = id === live.avatar ? "own" : color ? "player" : "creature";
    return { key: `creature ${id}`, style, place: actor.head, text: name || kind, note, speech, health, color, rank };
  }
}
