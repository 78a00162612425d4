/** The REST API's answers, as far as the editor reads them. */
import type { Point, Tile } from "../live/api";

export type { Point };
export type Role = "viewer" | "editor" | "owner";
export type Attributes = Record<string, unknown>;
export type Edit = { op: string; at?: Point; [field: string]: unknown };

export interface Session {
  tokens_required: boolean;
  signed_in: boolean;
  name: string | null;
  rank: "guest" | "member" | "admin" | null;
}

export interface Health {
  model: "on demand" | "downloading" | "warming up" | "ready" | "failed";
  download?: { model: string; done_bytes: number; total_bytes: number | null } | null;
  failure?: string | null;
}

export interface World {
  id: string;
  name: string;
  seed: number;
  version: number;
  playing: boolean;
  preset: "natural" | "blank";
  parent: string | null;
  forked_at: number | null;
  created_at: string;
  role: Role;
}

export interface WorldObject {
  id: string;
  kind: string;
  name: string | null;
  at: Point;
  path: Point[] | null;
  radius: number | null;
  parent: string | null;
  attributes: Attributes;
  locked: boolean;
  progress?: { status: string; reason?: string | null } | null;
  avatar?: boolean;
}

export interface Kind {
  name: string;
  family: "placed" | "line" | "area" | "creature";
  look: { shape: string; color: string };
  words: Record<string, unknown>;
  groups: string[];
  width: number;
  length: number;
  height: number;
  radius: number;
  depth: number;
  material: string | null;
}

export interface Part {
  kind: string;
  name?: string | null;
  at?: Point;
  path?: Point[];
  radius?: number | null;
  attributes?: Attributes;
}

export interface Prefab {
  id: string;
  name: string;
  parts: Part[];
}

export interface Place {
  id: string;
  kind: string;
  name: string | null;
  at: Point;
  radius: number | null;
  intended: boolean;
}

export interface Intent {
  id: string;
  edit: Edit & { at: Point; kind?: string; name?: string | null; biome?: string | null; land_use?: string | null };
}

export interface Option {
  label: string;
  id: string | null;
  at: Point | null;
}

export interface Decision {
  meaning: {
    type: string;
    about?: string;
    reason?: string;
    actions?: { verb: string; arguments: { role: string; choice: string; phrase: string }[] }[];
  };
}

export interface Outcome {
  status: "applied" | "preview" | "answered" | "needs_clarification" | "refused";
  message: string;
  version: number;
  created: string[];
  updated: string[];
  removed: string[];
  tiles: Tile[];
  preview: string | null;
  options: Option[];
  edits: Edit[];
}

/** A feature's changed fields; an attribute appears as `attributes.NAME`. */
export interface Patch {
  id: string;
  before: Attributes | null;
  after: Attributes | null;
}

export interface Entry {
  version: number;
  text: string;
  author: string | null;
  model: string | null;
  decision: Decision | null;
  created_at: string;
  action: "edit" | "undo" | "redo";
  reverts: number | null;
  changes: Patch[];
}
