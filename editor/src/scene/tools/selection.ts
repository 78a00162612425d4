import { Plane, Vector3 } from "three";
import type { Point, Thing } from "../api";
import type { Pixel } from "../cameras/lens";
import { materials } from "../graphics/materials";
import type { Figure } from "../marks/drawing";
import { type Footprint, footprintOf, onSurface } from "../marks/footprint";
import { actorParts, bodyParts, Ghost } from "../marks/ghost";
import type { Label } from "../marks/labels";
import type { Annotator, Parts } from "../parts";
import { ahead, bearing, between, nearestOn, pointOf, toCentimetres, turnBetween, turned, UP } from "../space";
import type { Gesture } from "./gestures";
import { pickGround } from "./pick";

const MOST_OUTLINED = 60;
const TURN_STEP_DEGREES = 15;

/** The selected things: their outlines and handles, and dragging them about as a ghost. */
export class Selection implements Annotator {
  ids = new Set<string>();
  /** Starts a gesture from a handle. Null while the present tool has no handles. */
  begin: ((event: PointerEvent, start: (pixel: Pixel) => Gesture) => void) | null = null;
  private things: readonly Thing[] = [];
  private drag: { about: Point; by: Point; degrees: number } | null = null;
  private readonly ghost: Ghost;

  constructor(private readonly parts: Parts) {
    this.ghost = new Ghost(parts, materials.coming);
  }

  get isMovable(): boolean {
    return this.things.length > 0 && this.parts.version === null && !this.things.some((thing) => thing.locked);
  }

  set(things: readonly Thing[]): void {
    this.things = things;
    this.ids = new Set(things.map(({ id }) => id));
    this.parts.live.look({ selection: [...this.ids] });
  }

  figures(): Figure[] {
    const { drag } = this;
    const lines = this.footprints().map(({ line }) => line);
    const dragged = lines.flatMap((line) => (drag ? [line.map((at) => this.carried(at))] : []));
    const style = this.isMovable ? "selected" : "locked";
    return [...lines.map((line) => ({ style, line })), ...dragged.map((line) => ({ style: "coming", line }))];
  }

  labels(): Label[] {
    const { parts, begin, drag } = this;
    const whole = this.whole();
    if (!whole || !begin || !this.isMovable) return [];
    const place = (at: Point) => onSurface(parts, this.carried(at));
    // A line's middle may be out of sight, so its handles sit on the stretch that is looked at.
    const path = this.things.length === 1 && this.things[0]?.path;
    const hub = path ? nearestOn(path, parts.rig.focus) : whole.centre;
    const pixel = parts.lens.metresAPixel(place(hub));
    const arm = path ? 24 * pixel : Math.min(Math.max(whole.radius + 12 * pixel, 38 * pixel), 170 * pixel);
    const handle = (style: string, title: string, at: Point, start: (pixel: Pixel) => Gesture): Label => ({
      key: style,
      style: `handle label-${style}`,
      text: "",
      title,
      place: place(at),
      grab: (event) => begin(event, start),
    });
    const beside = (side: number) => ahead(hub, parts.rig.pose.heading + side, arm);
    const moved = drag && (drag.degrees ? `${drag.degrees}°` : `${Math.hypot(...drag.by).toFixed(1)} m`);
    return [
      handle("move", "Drag to move", beside(-90), (from) => this.moving(from)),
      handle("turn", "Drag to turn; with Shift, by single degrees", beside(90), (from) => this.turning(from)),
      ...(moved ? [{ key: "dragged", style: "measure", text: moved, place: place(hub) }] : []),
    ];
  }

  moving(from: Pixel): Gesture {
    const start = pickGround(this.parts, from)?.at;
    return this.dragging(
      (pixel) => {
        const at = pickGround(this.parts, pixel)?.at;
        return start && at ? { by: toCentimetres([at[0] - start[0], at[1] - start[1]]) } : {};
      },
      ({ by }) => Math.hypot(...by) > 0 && this.parts.events.emit("move", { ids: [...this.ids], by }),
    );
  }

  private turning(from: Pixel): Gesture {
    const about = this.whole()?.centre ?? [0, 0];
    const level = new Plane(UP, -onSurface(this.parts, about).y);
    const angle = (pixel: Pixel) => {
      const met = this.parts.lens.rayThrough(pixel).intersectPlane(level, new Vector3());
      return met && bearing(about, pointOf(met));
    };
    const start = angle(from) ?? 0;
    return this.dragging(
      (pixel, isFine) => {
        const [now, step] = [angle(pixel), isFine ? 1 : TURN_STEP_DEGREES];
        return now === null ? {} : { degrees: Math.round(turnBetween(start, now) / step) * step };
      },
      ({ degrees }) => degrees && this.parts.events.emit("turn", { ids: [...this.ids], by: degrees, about }),
    );
  }

  private dragging(
    read: (pixel: Pixel, isFine: boolean) => { by?: Point; degrees?: number },
    finish: (drag: { by: Point; degrees: number }) => void,
  ): Gesture {
    const { parts, ids } = this;
    const drag = { about: this.whole()?.centre ?? [0, 0], by: [0, 0] as Point, degrees: 0 };
    return {
      move: (pixel, event) => {
        if (!this.drag) {
          const anchor = onSurface(parts, drag.about);
          const bodies = parts.land.shown.flatMap((piece) => piece.bodies);
          const held = bodies.filter(({ id, parent }) => ids.has(id) || ids.has(parent ?? ""));
          const actors = parts.crowd.drawn.filter(({ record }) => ids.has(record.id));
          this.ghost.fill([
            ...held.flatMap((body) => bodyParts(body, anchor)),
            ...actors.flatMap((each) => actorParts(each, anchor)),
          ]);
        }
        this.drag = Object.assign(drag, read(pixel, event.shiftKey));
        this.ghost.put(onSurface(parts, this.carried(drag.about)), drag.degrees);
      },
      finish: () => finish(drag),
      end: () => {
        this.drag = null;
        this.ghost.fill([]);
      },
    };
  }

  /** Where the present drag would take a point. */
  private carried(at: Point): Point {
    if (!this.drag) return at;
    const [x, y] = turned(at, this.drag.about, this.drag.degrees);
    return [x + this.drag.by[0], y + this.drag.by[1]];
  }

  private footprints(): Footprint[] {
    return this.things.slice(0, MOST_OUTLINED).flatMap((thing) => footprintOf(this.parts, thing) ?? []);
  }

  private whole(): { centre: Point; radius: number } | null {
    const all = this.footprints();
    if (!all.length) return null;
    const mean = (axis: 0 | 1) => all.reduce((sum, { centre }) => sum + centre[axis], 0) / all.length;
    const centre: Point = [mean(0), mean(1)];
    return { centre, radius: Math.max(...all.map((each) => between(centre, each.centre) + each.radius)) };
  }
}
