/** What the rest of the editor sees of the live connection. docs/live.md has the protocol. */
import type { Listenable } from "./emitter";

/** Metres east and north. */
export type Point = readonly [number, number];
export type Tile = readonly [number, number];

export interface Creature {
  id: string;
  kind: string;
  name?: string | null;
  at: Point;
  attributes: {
    health?: number;
    heading?: number;
    order?: { action: string; target?: string | null; at?: Point | null } | null;
    [name: string]: unknown;
  };
  animation?: string;
  progress?: { status: string; reason?: string | null } | null;
  avatar?: boolean;
  body?: Record<string, number> | null;
}

export interface Viewer {
  name?: string | null;
  role: "player" | "spectator";
  connected: boolean;
  avatar?: string | null;
  at?: Point | null;
  cursor?: Point | null;
  selection?: string[];
}

export interface EditNotice {
  version: number;
  tick: number;
  action: "edit" | "undo" | "redo";
  author: string | null;
  text: string;
  created: string[];
  updated: string[];
  removed: string[];
  /** Null when there are too many to list. */
  tiles: Tile[] | null;
}

export interface Report {
  tick: number;
  creature: string;
  status: string;
  message: string;
}

export interface Clock {
  version: number;
  tick: number;
  playing: boolean;
}

/** `reconnecting` goes on for ever. `gone`: the world was deleted. `denied`: sign in, then `retry`. */
export type Link = "closed" | "connecting" | "connected" | "reconnecting" | "gone" | "denied";

export interface Colleague extends Viewer {
  id: string;
  /** The CSS colour of their cursor and selection. */
  color: string;
}

export interface LiveEvents {
  link: Link;
  /** Up to 15 times a second while the world plays. */
  clock: Clock;
  /** Everyone's edits, this page's own too. After a long outage some are missed, so follow `clock.version`. */
  edit: EditNotice;
  report: Report;
  /** Someone came, left or was renamed. */
  colleagues: Colleague[];
  /** The avatar that this page plays; null when Play has ended, also because the server refused it. */
  avatar: string | null;
  error: string;
}

export interface Live extends Listenable<LiveEvents> {
  readonly link: Link;
  readonly clock: Clock;
  /** Those near the camera, by id. */
  readonly creatures: Readonly<Record<string, Creature>>;
  /** Everyone else in the world. */
  readonly colleagues: Colleague[];
  /** The id of this page's avatar, during Play. */
  readonly avatar: string | null;
  /** Changes the name that others see. */
  rename(name: string): void;
  /** Tries now, rather than after the present pause between tries. */
  retry(): void;
}
