import type { Vector3 } from "three";
import type { Lens, Pixel } from "../cameras/lens";

const MOST_SHOWN = 60;
const NUDGES = 5;

export interface Label {
  key: string;
  /** Names a class of scene.css. */
  style: string;
  place: Vector3;
  text: string;
  note?: string;
  speech?: string;
  /** From 0 to 1. */
  health?: number;
  color?: string;
  title?: string;
  /**
   * Where labels overlap, the lowest stays. One below 1 is never hidden, but moved up until it is clear. Without a
   * rank it stays put and takes no room.
   */
  rank?: number;
  click?: () => void;
  grab?: (event: PointerEvent) => void;
}

interface Shown {
  element: HTMLElement;
  label: Label;
  content: string;
  size: Pixel;
}

type Room = [left: number, top: number, right: number, bottom: number];

const overlap = (a: Room, b: Room) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

function span(className: string, text = ""): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

/** Texts that float over places. Whatever they say is set as text, never as markup. */
export class Labels {
  readonly element = document.createElement("div");
  private readonly shown = new Map<string, Shown>();

  constructor(private readonly lens: Lens) {}

  show(labels: readonly Label[]): void {
    const seen = labels
      .map((label) => ({ label, pixel: this.lens.pixelOf(label.place) }))
      .filter((each): each is { label: Label; pixel: Pixel } => this.lens.shows(each.pixel))
      .sort((a, b) => (a.label.rank ?? 0) - (b.label.rank ?? 0))
      .slice(0, MOST_SHOWN);
    const keys = new Set(seen.map(({ label }) => label.key));
    for (const [key, { element }] of this.shown) {
      if (keys.has(key)) continue;
      element.remove();
      this.shown.delete(key);
    }
    const taken: Room[] = [];
    for (const { label, pixel } of seen) {
      const { element, size } = this.fill(label);
      const [x, y] = pixel;
      const tries = label.rank !== undefined && label.rank < 1 ? NUDGES : 1;
      const rooms = Array.from({ length: tries }, (_, nudge): Room => {
        const bottom = y - nudge * (size[1] + 2);
        return [x - size[0] / 2, bottom - size[1], x + size[0] / 2, bottom];
      });
      const free =
        label.rank === undefined ? rooms[0] : rooms.find((room) => !taken.some((each) => overlap(each, room)));
      if (free && label.rank !== undefined) taken.push(free);
      element.style.visibility = free || tries > 1 ? "" : "hidden";
      element.style.translate = `${Math.round(x)}px ${Math.round(free?.[3] ?? y)}px`;
    }
  }

  private fill(label: Label): Shown {
    const shown = this.shown.get(label.key) ?? this.add(label);
    const { style, text, note, speech, health, color, title } = label;
    const content = JSON.stringify([style, text, note, speech, health, color, title]);
    shown.label = label;
    if (content === shown.content) return shown;
    const { element } = shown;
    element.className = `scene-label label-${style}`;
    element.style.setProperty("--tint", color ?? null);
    element.title = title ?? "";
    element.replaceChildren(span("label-text", text));
    if (speech) element.prepend(span("label-speech", speech));
    if (note) element.append(span("label-note", note));
    if (health !== undefined) element.appendChild(span("label-health")).style.setProperty("--left", `${100 * health}%`);
    return Object.assign(shown, { content, size: [element.offsetWidth, element.offsetHeight] });
  }

  private add(label: Label): Shown {
    const element = document.createElement(label.click ? "button" : "div");
    const shown: Shown = { element, label, content: "", size: [0, 0] };
    // The page's panels offer the same choices to the keyboard, in an order that makes sense.
    if (label.click) element.tabIndex = -1;
    element.onclick = () => shown.label.click?.();
    element.onpointerdown = (event) => shown.label.grab?.(event);
    this.element.append(element);
    this.shown.set(label.key, shown);
    return shown;
  }
}
