import type { Creature } from "../../live/api";
import type { Keys } from "../cameras/keys";
import { Past } from "../creatures/past";
import { Tags } from "../creatures/tags";
import { Mark } from "../graphics/materials";
import { Need } from "../graphics/pacer";
import type { Stage } from "../graphics/stage";
import type { Body } from "../land/piece";
import type { Annotator, Parts } from "../parts";
import { Pointer } from "../tools/pointer";
import { Selection } from "../tools/selection";
import type { Watcher } from "../watcher";
import { ChangeMarks } from "./changes";
import { Drawing } from "./drawing";
import { Labels } from "./labels";
import { Overlay } from "./overlay";
import { Pins } from "./pins";

/** All that is laid over the world: tints, ghosts, lines and labels, and the pointer that makes many of them. */
export class Marks {
  /** Whether lines and labels are to be drawn again. */
  isStale = false;
  readonly pins: Pins;
  readonly selection: Selection;
  readonly changes: ChangeMarks;
  readonly overlay: Overlay;
  readonly pointer: Pointer;
  private readonly past: Past;
  private readonly drawing: Drawing;
  private readonly labels: Labels;
  private readonly annotators: Annotator[];
  private areTintsStale = false;
  private crowdMarks = "";

  constructor(
    private readonly parts: Parts,
    root: HTMLElement,
    private readonly stage: Stage,
    keys: Keys,
    watcher: Watcher,
  ) {
    this.pins = new Pins(parts);
    this.selection = new Selection(parts);
    this.changes = new ChangeMarks(parts, () => this.remark());
    this.overlay = new Overlay(parts, watcher, () => stage.cost);
    this.pointer = new Pointer(parts, stage.canvas, keys, this.selection, this.pins);
    this.past = new Past(parts, () => this.remark());
    this.drawing = new Drawing(parts.lens, parts.land);
    this.labels = new Labels(parts.lens);
    const tags = new Tags(parts, (id) => this.selection.ids.has(id));
    this.annotators = [this.overlay, this.changes, tags, this.selection, this.pins, this.pointer];
    root.append(this.drawing.element, this.labels.element, this.overlay.element);
    parts.crowd.markOf = ({ record }) => this.markOf(record.id);
    parts.live.on("tables", () => this.gatherCrowd());
  }

  get isLoading(): boolean {
    return this.changes.isLoading || this.past.isLoading;
  }

  /** Call when anything may be tinted differently. */
  remark(): void {
    this.areTintsStale = true;
    this.gatherCrowd();
  }

  landChanged(): void {
    this.drawing.landChanged();
    this.pointer.viewChanged();
    this.remark();
  }

  /** True while it has more to do. */
  advance(seconds: number): boolean {
    const { pacer } = this.parts;
    const isFlashing = this.changes.advance(seconds);
    // On a slow device the ring under the pointer must do, since a tint costs a frame.
    if (this.pointer.hover() && pacer.isQuick) this.remark();
    if (this.areTintsStale) this.tint();
    if (this.isStale && !pacer.isBehind) this.show();
    return isFlashing || this.areTintsStale;
  }

  show(): void {
    this.isStale = false;
    const figures = this.annotators.flatMap((each) => each.figures?.() ?? []);
    this.drawing.show(figures, this.parts.rig.ground);
    this.labels.show(this.annotators.flatMap((each) => each.labels?.() ?? []));
  }

  private gatherCrowd(): void {
    const { live, crowd, pacer } = this.parts;
    const records = new Map<string, Creature>();
    for (const each of [...(this.past.creatures() ?? Object.values(live.creatures)), ...this.changes.newcomers]) {
      records.set(each.id, each);
    }
    if (crowd.hear([...records.values()])) {
      this.stage.shadows.isStale = true;
      pacer.ask(Need.animation);
    }
    this.parts.annotate();
  }

  private markOf(id: string, body?: Body): Mark {
    const changed = this.changes.markOf(id, body);
    if (changed !== undefined) return changed;
    const isMeant = (each: string | undefined) => each !== undefined && (each === id || each === body?.parent);
    if (this.pins.candidates.some(({ thing }) => isMeant(thing?.id))) return Mark.candidate;
    if (this.selection.ids.has(id) || this.selection.ids.has(body?.parent ?? "")) return Mark.selected;
    return this.parts.pacer.isQuick && this.pointer.hovered?.id === id ? Mark.hovered : Mark.none;
  }

  private tint(): void {
    const { land, crowd, pacer } = this.parts;
    this.areTintsStale = false;
    this.changes.raiseGhosts();
    const repainted = land.shown.filter((piece) => piece.markBodies((body) => this.markOf(body.id, body)));
    const marked = [...crowd.actors.keys()].flatMap((id) => (this.markOf(id) ? [id, this.markOf(id)] : [])).join();
    if (repainted.length) land.remark();
    if (repainted.length || marked !== this.crowdMarks) pacer.ask(Need.change);
    this.crowdMarks = marked;
  }
}
