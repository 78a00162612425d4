import type { Tool } from "../api";
import type { Control, Keys } from "../cameras/keys";
import type { Pixel } from "../cameras/lens";
import type { Figure } from "../marks/drawing";
import { footprintOf } from "../marks/footprint";
import type { Pins } from "../marks/pins";
import type { Annotator, Parts } from "../parts";
import { between, circle } from "../space";
import { boxing, brushing, type Gesture, isAdding, panning, sketching, turningCamera } from "./gestures";
import { lookUpAt, type Pick, pick, pickGround } from "./pick";
import { Placing } from "./placing";
import type { Selection } from "./selection";

const DRAG_AFTER_PIXELS = 4;
const PIXELS_A_LINE = 32;

/** The mouse, a trackpad or a finger, and what the present tool makes of it. */
export class Pointer implements Annotator {
  hovered: Pick | null = null;
  private tool: Tool = { name: "select" };
  private readonly placing: Placing;
  private held: { gesture: Gesture; from: Pixel; pointer: number; isDrag: boolean } | null = null;
  private pixel: Pixel | null = null;
  private isHoverStale = false;
  private clicks = 0;

  constructor(
    private readonly parts: Parts,
    private readonly canvas: HTMLCanvasElement,
    private readonly keys: Keys,
    private readonly selection: Selection,
    private readonly pins: Pins,
  ) {
    this.placing = new Placing(parts);
    canvas.addEventListener("pointerdown", (event) => this.begin(event, (pixel) => this.gestureFor(event, pixel)));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", () => this.giveUp());
    canvas.addEventListener("pointerleave", () => this.hoverAt(null));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    // On the container, so that the wheel also works over a label.
    canvas.parentElement?.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    addEventListener("keydown", (event) => event.key === "Escape" && this.giveUp());
  }

  setTool(tool: Tool): void {
    this.giveUp();
    this.tool = tool;
    this.selection.begin = ["select", "box"].includes(tool.name) ? (event, start) => this.begin(event, start) : null;
    this.dressGhost();
    this.viewChanged();
  }

  dressGhost(): void {
    this.placing.show(this.tool);
  }

  press(control: Control): void {
    const { middle } = this.parts.lens;
    if (control === "rotate") this.placing.turn(this.keys.isHurrying);
    if (control !== "click") return;
    const event = new PointerEvent("pointerup", { shiftKey: this.keys.isHurrying });
    if (this.tool.name === "brush") brushing(this.parts, middle, this.tool.radius).tap?.(event);
    else this.click(middle, event);
  }

  viewChanged(): void {
    this.isHoverStale = true;
    this.parts.annotate();
  }

  /** Works out what is under the pointer, at most once a frame. True if it is another object than before. */
  hover(): boolean {
    if (!this.isHoverStale) return false;
    this.isHoverStale = false;
    const { parts, pixel, tool, hovered: before } = this;
    const now = pixel && (tool.name === "select" && !this.held ? pick : pickGround)(parts, pixel);
    this.hovered = now;
    const canDrag = this.selection.isMovable && this.selection.ids.has(now?.id ?? "");
    const plain = this.held?.isDrag ? "grabbing" : canDrag ? "move" : now?.id ? "pointer" : "";
    this.canvas.style.cursor = tool.name === "select" ? plain : "crosshair";
    if (String(now?.at) === String(before?.at) && now?.id === before?.id) return false;
    this.placing.moveTo(now?.at ?? null);
    parts.live.look({ cursor: now?.at ?? this.pins.here });
    parts.events.emit("hover", now && { at: now.at, height: now.height, id: now.id, kind: now.kind });
    return now?.id !== before?.id;
  }

  figures(): Figure[] {
    const { tool, hovered } = this;
    const figures = [...(this.held?.gesture.figures?.() ?? [])];
    if (!hovered) return figures;
    const radius = "radius" in tool ? tool.radius : undefined;
    if (radius) figures.push({ style: "brush", line: circle(hovered.at, radius) });
    const isNew = hovered.id && !this.selection.ids.has(hovered.id) && hovered.kind !== "road";
    const line = isNew && hovered.id && footprintOf(this.parts, { id: hovered.id })?.line;
    if (line) figures.push({ style: "hovered", line });
    return figures;
  }

  private pixelOf(event: MouseEvent): Pixel {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  private gestureFor(event: PointerEvent, pixel: Pixel): Gesture {
    const { parts, tool, selection } = this;
    const isFree = parts.rig.mode === "orbit" && !parts.rig.followed;
    const moveCamera = () => (isFree ? panning : turningCamera)(parts, pixel);
    if (event.button === 2 || event.altKey) return { ...turningCamera(parts, pixel), tap: () => null };
    if (event.button === 1 || (isFree && this.keys.isDown("jump"))) return { ...moveCamera(), tap: () => null };
    if (tool.name === "brush") return brushing(parts, pixel, tool.radius);
    if (tool.name === "stroke" || tool.name === "outline") {
      return sketching(parts, pixel, tool.name, (sketch) => {
        this.pins.sketch = sketch;
        parts.events.emit("sketch", sketch);
      });
    }
    if (tool.name === "place") return moveCamera();
    if (tool.name === "box" || event.shiftKey) return boxing(parts, pixel, this.canvas.parentElement as HTMLElement);
    const isOnSelection = selection.isMovable && selection.ids.has(pick(parts, pixel)?.id ?? "");
    return isOnSelection ? selection.moving(pixel) : moveCamera();
  }

  private begin(event: PointerEvent, start: (pixel: Pixel) => Gesture): void {
    if (this.held) return;
    event.preventDefault();
    this.canvas.focus({ preventScroll: true, focusVisible: false });
    this.canvas.setPointerCapture(event.pointerId);
    const from = this.pixelOf(event);
    const gesture = event.target === this.canvas ? start(from) : { ...start(from), tap: () => null };
    this.held = { gesture, from, pointer: event.pointerId, isDrag: false };
    this.parts.annotate();
  }

  private move(event: PointerEvent): void {
    const { held } = this;
    const pixel = this.pixelOf(event);
    if (held && held.pointer !== event.pointerId) return;
    if (held) held.isDrag ||= between(held.from, pixel) > DRAG_AFTER_PIXELS;
    if (held?.isDrag) held.gesture.move(pixel, event);
    this.hoverAt(pixel);
  }

  private release(event: PointerEvent): void {
    const { held } = this;
    if (held?.pointer !== event.pointerId) return;
    this.giveUp();
    if (held.isDrag) held.gesture.finish?.(event);
    else if (held.gesture.tap) held.gesture.tap(event);
    else this.click(held.from, event);
  }

  private giveUp(): void {
    this.held?.gesture.end?.();
    this.held = null;
    this.viewChanged();
  }

  private hoverAt(pixel: Pixel | null): void {
    this.pixel = pixel;
    this.viewChanged();
  }

  private click(pixel: Pixel, event: MouseEvent): void {
    const { parts, pins } = this;
    const picked = (this.tool.name === "place" ? pickGround : pick)(parts, pixel);
    if (!picked) return;
    const { at, height, id, parent } = picked;
    const candidate = pins.candidateAt(at, [id, parent]);
    const [add, click] = [isAdding(event), ++this.clicks];
    if (this.tool.name === "place") parts.events.emit("place", { at, heading: this.placing.heading });
    else if (candidate) parts.events.emit("pin", { group: "candidate", id: candidate.id });
    else {
      pins.here = at;
      parts.annotate();
      parts.live.look({ cursor: at });
      parts.events.emit("click", { at, height, id, add });
      if (id) return;
      void lookUpAt(parts, pixel, picked).then((found) => {
        if (found && click === this.clicks && pins.here) parts.events.emit("click", { at, height, id: found, add });
      });
    }
  }

  /** A pinch on a trackpad comes as a wheel with Ctrl; a sideways swipe turns. */
  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const { rig } = this.parts;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (Math.abs(across) > Math.abs(down)) rig.turn(-0.2 * across, 0);
    else {
      const steps = Math.max(-1, Math.min(1, down * (event.ctrlKey ? 0.01 : 0.0015)));
      rig.zoom(Math.exp(steps), pickGround(this.parts, this.pixelOf(event))?.place ?? null);
    }
    rig.aim();
    this.viewChanged();
  }
}
