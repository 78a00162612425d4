import type { Point, Thing } from "../api";
import { Block } from "../land/block";
import type { Annotator, Parts } from "../parts";
import { tryJson, worldPath } from "../server";
import { circle, REGION_M, square, TILE_M } from "../space";
import type { Watcher } from "../watcher";
import type { Figure } from "./drawing";
import { onSurface } from "./footprint";
import type { Label } from "./labels";

const LEVEL_COLORS = ["#ffffff", "#9be8ff", "#7cc4ff", "#b78cff", "#ff7ab8", "#ff9a52"];
const REGION_LEVEL = 3;
const ZONES_WITHIN_M = 450;

interface RegionPlan {
  choice: Record<"settlement" | "ecology" | "transport" | "landmark", string>;
  commitments: Record<"roads" | "rivers", { at: Point }[]>;
  objects: Thing[];
}

interface TilePlan {
  zones: Record<"land_use" | "density" | "plants", string>[];
}

const words = (name: string) => name.replaceAll("_", " ");

/** Draws the plans, the blocks of land and the state of streaming over the view. */
export class Overlay implements Annotator {
  readonly element = Object.assign(document.createElement("dl"), { className: "scene-facts", hidden: true });
  /** By path. Null while it is being fetched. */
  private plans = new Map<string, unknown>();
  private readonly outlines = new WeakMap<object, readonly Point[]>();

  constructor(
    private readonly parts: Parts,
    private readonly watcher: Watcher,
    private readonly cost: () => { calls: number; triangles: number },
  ) {}

  forgetPlans(): void {
    this.plans = new Map();
  }

  figures(): Figure[] {
    if (this.element.hidden) return [];
    const { land } = this.parts;
    const tile = (style: string) => (at: Point) => ({
      style,
      line: square(at[0] * TILE_M + 3, at[1] * TILE_M + 3, TILE_M - 6),
    });
    const outline = (block: Block) => this.kept(block, () => square(block.x, block.y, block.size));
    this.tellFacts();
    return [
      ...land.shown.map(({ block }) => ({ style: "block", color: LEVEL_COLORS[block.level], line: outline(block) })),
      ...land.pending.map((block) => ({ style: "pending", line: outline(block) })),
      ...(this.watcher.state?.tiles_pending ?? []).map(tile("queued")),
      ...this.regions().flatMap(({ block, plan }) => [
        { style: "region", line: this.kept(plan, () => square(block.x, block.y, REGION_M)) },
        ...plan.objects.map((each) => ({
          style: "planned",
          line: each.path ?? this.kept(each, () => circle(each.at, each.radius ?? 8, 32)),
        })),
        ...Object.values(plan.commitments).flatMap((crossings) =>
          crossings.map((each) => ({
            style: "region",
            line: this.kept(each, () => square(each.at[0] - 6, each.at[1] - 6, 12)),
          })),
        ),
      ]),
    ];
  }

  labels(): Label[] {
    if (this.element.hidden) return [];
    const { parts } = this;
    const label = (at: Point, text: string, note: string, rank: number): Label => {
      return { key: `plan ${at}`, style: "plan", place: onSurface(parts, at), text, note: words(note), rank };
    };
    const regions = this.regions().map(({ block, plan: { choice } }) => {
      const chosen = [choice.settlement, choice.ecology, choice.transport, choice.landmark];
      return label(
        block.centre,
        `region ${block.column}, ${block.row}`,
        chosen.filter((each) => each !== "none").join(" · "),
        1.5,
      );
    });
    const near = parts.rig.pose.distance < ZONES_WITHIN_M ? this.blocksAround(0) : [];
    const zones = near.flatMap((block) =>
      (this.plan<TilePlan>(`tiles/${block.column}/${block.row}/plan`)?.zones ?? []).map((zone, index) => {
        const at = block.quarters()[index]?.centre ?? block.centre;
        return label(at, words(zone.land_use), `${zone.density} · ${zone.plants}`, 6);
      }),
    );
    return [...regions, ...zones];
  }

  /** The four that are nearest to the focus. */
  private blocksAround(level: number): Block[] {
    const [x, y] = this.parts.rig.focus;
    const half = (TILE_M * 2 ** level) / 2;
    return [-half, half].flatMap((dx) => [-half, half].map((dy) => Block.holding([x + dx, y + dy], level)));
  }

  private regions(): { block: Block; plan: RegionPlan }[] {
    return this.blocksAround(REGION_LEVEL).flatMap((block) => {
      const plan = this.plan<RegionPlan>(`regions/${block.column}/${block.row}/plan`);
      return plan ? [{ block, plan }] : [];
    });
  }

  private plan<Plan>(path: string): Plan | null {
    const { plans, parts } = this;
    if (!plans.has(path) && !parts.rig.isGliding && parts.live.link === "connected") {
      if (plans.size > 100) plans.delete(plans.keys().next().value as string);
      plans.set(path, null);
      void tryJson(worldPath(parts.world, path), { version: parts.version }).then((plan) => {
        plans.set(path, plan);
        parts.annotate();
      });
    }
    return (plans.get(path) ?? null) as Plan | null;
  }

  /** The same array each time, so that it is draped over the land only once. */
  private kept(owner: object, make: () => readonly Point[]): readonly Point[] {
    const line = this.outlines.get(owner) ?? make();
    this.outlines.set(owner, line);
    return line;
  }

  private tellFacts(): void {
    const { land, rig, pacer } = this.parts;
    const { state } = this.watcher;
    const { calls, triangles } = this.cost();
    const tile = Block.holding(rig.focus, 0);
    const counts = LEVEL_COLORS.map((_, level) => land.shown.filter(({ block }) => block.level === level).length);
    const facts = {
      Tile: `${tile.column}, ${tile.row}`,
      "Blocks, fine to coarse": counts.join(" · "),
      Loading: String(land.pending.length),
      ...(state && {
        "Server's tiles": `${state.tiles_ready.length} ready, ${state.tiles_pending.length} queued`,
        "Server's plans": `${state.regions_ready.length} ready, ${state.regions_pending.length} queued`,
      }),
      Frame: `${calls} calls, ${Math.round(triangles / 1000)}k triangles, ${Math.round(pacer.frameMs)} ms`,
    };
    const cell = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent });
    this.element.replaceChildren(
      ...Object.entries(facts).flatMap(([name, fact]) => [cell("dt", name), cell("dd", fact)]),
    );
  }
}
