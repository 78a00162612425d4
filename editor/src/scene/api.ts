/** What the rest of the editor sees of the 3D view. It reads from the server and never writes to a world. */
import type { Live, Point, Tile } from "../live/api";
import type { Listenable } from "../live/emitter";

export type { Point, Tile };

/** Small enough for the address. */
export interface Pose {
  /** The ground that an orbiting camera looks at; where a flying or walking one is. */
  x: number;
  y: number;
  /** Degrees clockwise from north. */
  heading: number;
  /** Degrees below the horizon. */
  pitch: number;
  /** Metres from that ground. */
  distance: number;
}

export type CameraMode = "orbit" | "fly" | "walk";

/** What the left button does. The other buttons, the wheel and the keys always move the camera. */
export type Tool =
  /** A click sets "here" and selects. A drag pans, or moves the selection if it starts on it; with Shift it is a box. */
  | { name: "select" }
  | { name: "box" }
  | { name: "stroke" }
  | { name: "outline" }
  /** A ghost follows the pointer, and R turns it. With `parts` it is a prefab's; with `radius`, an area's. */
  | { name: "place"; kind: string; attributes?: Record<string, unknown>; radius?: number; parts?: GhostPart[] }
  | { name: "brush"; radius: number };

export interface GhostPart {
  kind: string;
  at: Point;
  attributes?: Record<string, unknown>;
}

/** An Object of the REST API will do. A `path` or a `radius` is outlined on the ground. */
export interface Thing {
  id: string;
  kind?: string;
  at: Point;
  path?: readonly Point[] | null;
  radius?: number | null;
  locked?: boolean;
}

/** A floating text, which can be clicked. */
export interface Pin {
  id: string;
  at: Point;
  text: string;
}

export interface Candidate extends Pin {
  /** Highlighted, and a click on it counts as one on the pin. */
  thing?: Thing;
}

export interface Finding extends Pin {
  severity: "error" | "warning" | "note";
  path?: readonly Point[] | null;
}

/** An Outcome of the REST API will do. */
export interface Changes {
  version: number;
  created: readonly string[];
  updated: readonly string[];
  removed: readonly string[];
  tiles: readonly Tile[] | null;
}

export interface Sketch {
  shape: "stroke" | "outline";
  /** Simplified. An outline's last point equals its first. */
  points: readonly Point[];
}

export interface Status {
  /** `lost` mends itself. For it and `unsupported` the view shows its own message. */
  graphics: "ok" | "lost" | "unsupported";
  /** Whether any land of this world is on screen yet. */
  landed: boolean;
  /** Pieces of land that are wanted and have not come. */
  pending: number;
  /** Why the last piece failed to load, while it is being tried again. */
  problem: string | null;
}

export interface ViewportEvents {
  /** The view has already moved its marker to `at`. `add`: Shift or Ctrl was held. Enter clicks the view's middle. */
  click: { at: Point; height: number; id: string | null; add: boolean };
  box: { ids: string[]; add: boolean };
  /** Null when the pointer leaves the land. */
  hover: { at: Point; height: number; id: string | null; kind: string | null } | null;
  /** It stays drawn until `setSketch(null)`. */
  sketch: Sketch;
  /** The selection was dragged by so many metres. */
  move: { ids: string[]; by: Point };
  /** The selection's handle was turned by so many degrees, clockwise about `about`. */
  turn: { ids: string[]; by: number; about: Point };
  place: { at: Point; heading: number };
  /** When the button is let go: dabs half a radius apart. `invert`: Shift was held. `height` is the first dab's. */
  brush: { points: Point[]; radius: number; height: number; invert: boolean };
  /** A candidate, finding or place name was clicked. */
  pin: { group: "candidate" | "finding" | "place"; id: string };
  /** At most ten times a second, and once more when it stops. */
  camera: { pose: Pose; mode: CameraMode };
  status: Status;
}

export interface Viewport extends Listenable<ViewportEvents> {
  readonly live: Live;
  readonly status: Status;
  readonly pose: Pose;
  readonly mode: CameraMode;
  /** Where the designer stands, for a command's context: the avatar, the walker, or the ground under the camera. */
  readonly standpoint: { position: Point; heading: number };

  /** Shows a world and joins it under a name. Clears everything of the world before. */
  open(world: string, options: { name: string; pose?: Partial<Pose>; mode?: CameraMode }): void;
  close(): void;
  /** Gives the keyboard to the view. Its keys also work while the focus is on no control at all. */
  focus(): void;

  setMode(mode: CameraMode): void;
  setPose(pose: Partial<Pose>): void;
  /** Glides there, to a distance that shows `radius` metres round it. */
  flyTo(at: Point, radius?: number): void;
  /** False when the place is off screen or too far to make out: offer to fly there. */
  isInView(at: Point): boolean;

  setTool(tool: Tool): void;
  setHere(at: Point | null): void;
  /** Highlights them, gives them handles unless locked, and shows them to colleagues. */
  setSelection(things: readonly Thing[]): void;
  setSketch(sketch: Sketch | null): void;
  setCandidates(candidates: readonly Candidate[]): void;
  setFindings(findings: readonly Finding[]): void;
  /** The names of settlements and other places. Only those in sight are shown. */
  setPlaces(places: readonly Pin[]): void;
  setOverlay(shown: boolean): void;

  /** Reloads an applied Outcome's tiles and flashes its objects. The live connection does so too; twice is harmless. */
  changed(changes: Changes): void;
  /** Shows a dry run's Outcome as ghosts; null takes them away. */
  showPreview(preview: (Changes & { preview: string }) | null): void;
  /** Shows an old version, or with null the present. */
  showVersion(version: number | null): void;

  /** Takes an avatar at a place, with a following camera. Call `POST /play` as well. */
  startPlay(at: Point, kind?: string): void;
  stopPlay(): void;
}
