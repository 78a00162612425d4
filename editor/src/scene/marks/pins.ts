import type { Candidate, Finding, Pin, Point, Sketch, ViewportEvents } from "../api";
import type { Annotator, Parts } from "../parts";
import { between, circle, pointOf } from "../space";
import type { Figure } from "./drawing";
import { footprintOf, onSurface } from "./footprint";
import type { Label } from "./labels";

/** A settlement's name would only be in the way of someone who is in it. */
const NAMES_BEYOND_M = 110;
const NAMES_WITHIN_M = 2_600;

/** What the page has asked to be marked, and where colleagues point. */
export class Pins implements Annotator {
  here: Point | null = null;
  sketch: Sketch | null = null;
  candidates: readonly Candidate[] = [];
  findings: readonly Finding[] = [];
  places: readonly Pin[] = [];

  constructor(private readonly parts: Parts) {}

  clear(): void {
    this.here = this.sketch = null;
    this.candidates = this.findings = this.places = [];
  }

  /** The candidate that a click on this body, or else on this ground, means. */
  candidateAt(at: Point, ids: readonly (string | null | undefined)[]): Candidate | undefined {
    const isInside = ({ thing }: Candidate) => !!thing?.radius && between(thing.at, at) < thing.radius;
    return this.candidates.find(({ thing }) => thing && ids.includes(thing.id)) ?? this.candidates.find(isInside);
  }

  figures(): Figure[] {
    const { parts, here, sketch } = this;
    const ring = (at: Point, pixels: number) => circle(at, pixels * parts.lens.metresAPixel(onSurface(parts, at)), 24);
    const outline = (thing: Parameters<typeof footprintOf>[1], style: string, color?: string) => {
      const line = footprintOf(parts, thing)?.line;
      return line ? [{ style, color, line }] : [];
    };
    return [
      ...parts.live.colleagues.flatMap(({ selection = [], cursor, color }) => [
        ...selection.flatMap((id) => outline({ id }, "colleague", color)),
        ...(cursor ? [{ style: "colleague", color, line: ring(cursor, 9) }] : []),
      ]),
      ...this.findings.map(({ severity, path, at }) => ({ style: severity, line: path ?? ring(at, 14) })),
      ...this.candidates.flatMap(({ thing, id, at }) => outline(thing ?? { id, at }, "candidate")),
      ...(sketch ? [{ style: sketch.shape, line: sketch.points }] : []),
      ...(here ? [{ style: "here", line: ring(here, 13) }] : []),
    ];
  }

  labels(): Label[] {
    const { parts, here } = this;
    const eye = pointOf(parts.lens.camera.position);
    const pin = (group: ViewportEvents["pin"]["group"], { id, at, text }: Pin, more: Partial<Label>): Label => ({
      key: `${group} ${id}`,
      style: group,
      place: onSurface(parts, at),
      text,
      click: () => parts.events.emit("pin", { group, id }),
      ...more,
    });
    const names = this.places.flatMap((each) => {
      const place = onSurface(parts, each.at);
      const distance = place.distanceTo(parts.lens.camera.position);
      const isInSight = between(eye, each.at) < NAMES_WITHIN_M + parts.rig.pose.distance && parts.land.pieceAt(each.at);
      place.y += 22 + 0.012 * distance;
      return distance > NAMES_BEYOND_M && isInSight ? [pin("place", each, { place, rank: 2 + distance / 1e5 })] : [];
    });
    const colleagues = parts.live.colleagues.flatMap(({ id, name, cursor, at, color }): Label[] => {
      const point = cursor ?? at;
      const common = { key: id, style: "colleague", text: name ?? "Someone", color, rank: 0.5 };
      return point ? [{ ...common, place: onSurface(parts, point), note: cursor ? undefined : "looking here" }] : [];
    });
    return [
      ...this.candidates.map((each) => {
        const place = footprintOf(parts, each.thing ?? each)?.top;
        return pin("candidate", each, { rank: 0, ...(place && { place }) });
      }),
      ...this.findings.map((each) =>
        pin("finding", each, { style: each.severity === "note" ? "hint" : each.severity, title: each.text, rank: 1 }),
      ),
      ...names,
      ...colleagues,
      ...(here ? [{ key: "here", style: "here", place: onSurface(parts, here), text: "here" }] : []),
    ];
  }
}
