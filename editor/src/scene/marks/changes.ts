import { Vector3 } from "three";
import type { Changes } from "../api";
import { Mark, materials, setFlash } from "../graphics/materials";
import { Need } from "../graphics/pacer";
import { type Difference, differenceOf } from "../land/difference";
import type { Body, Piece } from "../land/piece";
import type { Annotator, Parts } from "../parts";
import { sending, tryJson, type WorldObject, worldPath } from "../server";
import { circle } from "../space";
import type { Figure } from "./drawing";
import { footprintOf } from "./footprint";
import { actorParts, bodyParts, Ghost } from "./ghost";

const FLASH_S = 1.3;
const MOST_RINGS = 12;
const MOST_OUTLINED = 60;

type Preview = Changes & { preview: string };

/** Shows what has just changed by a flash, and what would change by ghosts. Both come from comparing pieces. */
export class ChangeMarks implements Annotator {
  /** Creatures as the preview would have them. */
  newcomers: WorldObject[] = [];
  private preview: Preview | null = null;
  private outlined: { thing: WorldObject; style: string }[] = [];
  private lookups = 0;
  private readonly coming: Ghost;
  private readonly going: Ghost;
  private readonly previewed = new Map<Piece, Difference>();
  private readonly flashing = new Set<Piece>();
  private readonly marks = new Map<Body, Mark>();
  private flashedIds = new Set<string>();
  private flashedFor = Infinity;

  /** `remark` is called when `markOf` would answer differently. */
  constructor(
    private readonly parts: Parts,
    private readonly remark: () => void,
  ) {
    this.coming = new Ghost(parts, materials.coming);
    this.going = new Ghost(parts, materials.going);
    parts.land.on("replaced", ({ before, after, isPreview }) => {
      if (!isPreview && !parts.land.shown.includes(before)) return;
      const difference = differenceOf(before, after);
      after.markLand(isPreview ? Mark.coming : Mark.flashing, difference.land);
      for (const body of difference.come) this.marks.set(body, isPreview ? Mark.hidden : Mark.flashing);
      if (isPreview) this.previewed.set(after, difference);
      else {
        this.flashing.add(after);
        this.flashedFor = 0;
      }
    });
  }

  get isLoading(): boolean {
    return this.lookups > 0;
  }

  get hasGhosts() {
    return { coming: this.coming.isShown, going: this.going.isShown };
  }

  markOf(id: string, body?: Body): Mark | undefined {
    const { preview } = this;
    if (!body && (this.newcomers.some((each) => each.id === id) || preview?.removed.includes(id))) return Mark.hidden;
    return (body && this.marks.get(body)) ?? (this.flashedIds.has(id) ? Mark.flashing : undefined);
  }

  flash({ created, updated }: Changes): void {
    this.flashedIds = new Set([...created, ...updated]);
    this.flashedFor = 0;
    this.remark();
  }

  showPreview(preview: Preview | null): void {
    if (!preview && !this.preview) return;
    this.preview = preview;
    this.parts.land.store?.showPreview(preview && { id: preview.preview, tiles: preview.tiles });
    for (const { come } of this.previewed.values()) for (const body of come) this.marks.delete(body);
    this.previewed.clear();
    this.outlined = [];
    this.newcomers = [];
    if (preview) void this.lookUp(preview);
    this.remark();
  }

  /** A preview dies with the version that it was made on. */
  outdate(version: number): void {
    if (this.preview && this.preview.version < version) this.showPreview(null);
  }

  /** Call when the land or the creatures on show have changed. */
  raiseGhosts(): void {
    const { land, crowd } = this.parts;
    const shown = [...this.previewed].filter(([piece]) => land.shown.includes(piece)).map(([, each]) => each);
    const anchor = land.pieceAt(this.parts.rig.focus)?.corner ?? new Vector3();
    const actors = (ids: readonly string[]) =>
      ids.flatMap((id) => crowd.actors.get(id) ?? []).flatMap((actor) => actorParts(actor, anchor));
    const bodies = (side: "come" | "gone") =>
      shown.flatMap((each) => each[side]).flatMap((body) => bodyParts(body, anchor));
    this.coming.fill([...bodies("come"), ...actors(this.newcomers.map(({ id }) => id))], anchor);
    this.going.fill([...bodies("gone"), ...actors(this.preview?.removed ?? [])], anchor);
  }

  /** True while a flash lasts. */
  advance(seconds: number): boolean {
    if (this.flashedFor === Infinity) return false;
    const { pacer, land } = this.parts;
    // It waits for the changed land, and a slow device is spared the frames of a fade.
    if (!land.pending.some((block) => land.store?.pieceOf(block))) this.flashedFor += Math.min(seconds, 0.25);
    setFlash(pacer.isQuick ? 0.8 * (1 - Math.min(1, this.flashedFor / FLASH_S) ** 2) : 0.45);
    if (pacer.isQuick) pacer.ask(Need.animation);
    this.parts.annotate();
    if (this.flashedFor < FLASH_S) return true;
    for (const piece of this.flashing) piece.markLand(Mark.none, null);
    for (const [body, mark] of this.marks) if (mark === Mark.flashing) this.marks.delete(body);
    this.flashing.clear();
    this.flashedIds.clear();
    this.flashedFor = Infinity;
    this.remark();
    pacer.ask(Need.change);
    return false;
  }

  figures(): Figure[] {
    const outlines = this.outlined.flatMap(({ thing, style }) => {
      const footprint = footprintOf(this.parts, thing);
      return footprint ? [{ style, line: footprint.line }] : [];
    });
    const share = Math.min(1, this.flashedFor / FLASH_S);
    const rings = [...this.flashedIds].slice(0, MOST_RINGS).flatMap((id) => {
      const found = footprintOf(this.parts, { id });
      const color = `rgb(255 247 190 / ${(1 - share).toFixed(2)})`;
      return found ? [{ style: "flash", color, line: circle(found.centre, found.radius * (1 + 0.7 * share)) }] : [];
    });
    return [...outlines, ...rings];
  }

  /** Creatures, rivers and areas are in no mesh under their ids, so their records are read. */
  private async lookUp(preview: Preview): Promise<void> {
    const find = async (ids: readonly string[], style: string, when: { preview?: string }) => {
      const init = sending("POST", { ids: ids.slice(0, MOST_OUTLINED), ...when });
      const path = worldPath(this.parts.world, "lookup");
      const found = ids.length ? await tryJson<{ items: WorldObject[] }>(path, {}, init) : null;
      return (found?.items ?? []).map((thing) => ({ thing, style }));
    };
    this.lookups++;
    const removed = preview.removed.filter((id) => !preview.created.includes(id));
    const kept = [...preview.created, ...preview.updated].filter((id) => !preview.removed.includes(id));
    const found = await Promise.all([find(kept, "coming", { preview: preview.preview }), find(removed, "going", {})]);
    this.lookups--;
    if (preview === this.preview) {
      this.outlined = found.flat();
      this.newcomers = this.outlined
        .filter((each) => each.style === "coming" && each.thing.animation)
        .map(({ thing }) => thing);
    }
    this.remark();
  }
}
