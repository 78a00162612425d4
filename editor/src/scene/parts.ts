import type { Group } from "three";
import type { Connection } from "../live/connection";
import type { Emitter } from "../live/emitter";
import type { ViewportEvents } from "./api";
import type { Lens } from "./cameras/lens";
import type { Rig } from "./cameras/rig";
import type { Crowd } from "./creatures/crowd";
import type { Models } from "./creatures/models";
import type { Pacer } from "./graphics/pacer";
import type { Land } from "./land/land";
import type { Figure } from "./marks/drawing";
import type { Label } from "./marks/labels";

/** What tools and marks work with. */
export interface Parts {
  readonly lens: Lens;
  readonly rig: Rig;
  readonly land: Land;
  readonly crowd: Crowd;
  readonly models: Models;
  readonly live: Connection;
  readonly pacer: Pacer;
  readonly events: Emitter<ViewportEvents>;
  /** Holds ghosts. */
  readonly extras: Group;
  readonly world: string;
  /** The old version on show, if any. */
  readonly version: number | null;
  /** Has lines and labels drawn again, which costs no 3D frame. */
  annotate(): void;
}

/** Is asked for all its lines and labels whenever they are drawn. */
export interface Annotator {
  figures?(): Figure[];
  labels?(): Label[];
}
