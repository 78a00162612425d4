/** What the history's routes answer with, as far as the editor reads them. */
import type { Entry, Outcome, Point } from "../api/types";
import type { Box } from "../geometry";

export type Side = "ours" | "theirs";

export interface Checkpoint {
  name: string;
  version: number;
}

export interface Subject {
  id: string;
  kind: string;
  name: string | null;
  at: Point | null;
}

export interface Diff {
  summary: string;
  added: number;
  changed: number;
  removed: number;
  bbox: Box | null;
  items: (Subject & { change: "added" | "changed" | "removed"; summary: string })[];
  next: string | null;
}

export interface Touch extends Entry {
  summary: string;
}

export interface Blamed {
  message: string;
  items: Touch[];
  more: boolean;
}

export interface Conflict extends Subject {
  key: string;
  attribute: string;
  ours: unknown;
  theirs: unknown;
  message: string;
  settled: Side | null;
}

export interface Merged extends Outcome {
  conflicts?: Conflict[];
}

export interface LevelReport {
  version: number;
  summary: string;
  findings: (Subject & { problem: string; message: string; generated: boolean })[];
  walks: (Subject & { metres: number; seconds: number; path: Point[] })[];
}

export interface Bisection {
  message: string;
  culprit: Touch | null;
}

export interface Replayed {
  message: string;
  divergence: { version: number } | null;
}
