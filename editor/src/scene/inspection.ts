import type { Point } from "./api";
import type { Director } from "./director";
import { floorAt } from "./land/picking";
import { footprintOf, onSurface } from "./marks/footprint";
import { TILE_M } from "./space";

/** A read-only account of the view for tests and benchmarks, at `window.worldwright.scene`. */
export function inspect(director: Director) {
  const { lens, land, stage, pacer, crowd, live, marks } = director;
  const onPage = (place: ReturnType<typeof onSurface> | undefined) => {
    const pixel = place && lens.pixelOf(place);
    const { left, top } = stage.canvas.getBoundingClientRect();
    return pixel ? [left + pixel[0], top + pixel[1]] : null;
  };
  return {
    /** Whether all land and models have come. */
    loaded: () => live.link === "connected" && director.status.landed && !director.isLoading() && !director.isChoosing,
    /** Whether the picture is also final: nothing is left to draw. */
    settled(): boolean {
      return this.loaded() && pacer.isIdle;
    },
    stats: () => ({
      ...stage.cost,
      geometries: stage.geometries,
      piecesHeld: land.store?.size ?? 0,
      piecesShown: land.shown.length,
      holes: land.choice.holes.length,
      creatures: crowd.drawn.length,
      frames: pacer.frames,
      frameMs: pacer.frameMs,
      draftScale: pacer.draftScale,
      ghosts: marks.changes.hasGhosts,
      ...director.status,
    }),
    camera: () => ({ ...director.rig.pose, mode: director.rig.mode, altitude: lens.camera.position.y }),
    /** In pixels of the page, of the ground or the water at a point, or so many metres above it. */
    screenOf(x: number, y: number, above = 0) {
      const place = onSurface(director, [x, y]);
      return onPage(place.setY(place.y + above));
    },
    /** The same for the middle of an object or a creature. Null if it is not drawn. */
    screenOfObject(id: string) {
      const found = footprintOf(director, { id });
      return onPage(found?.top.lerp(onSurface(director, found.centre), 0.5));
    },
    floorAt: (x: number, y: number) => floorAt(land, [x, y]),
    /** What the last finished frame showed of a tile. */
    tileOnScreen(tx: number, ty: number) {
      const middle: Point = [(tx + 0.5) * TILE_M, (ty + 0.5) * TILE_M];
      const piece = director.onScreen.find(({ block }) => !block.distanceTo(middle));
      return piece ? { level: piece.block.level, etag: piece.etag, ids: piece.bodies.map(({ id }) => id) } : null;
    },
    /** Null while an edit's tiles are on their way there. */
    versionOnScreen: () =>
      !land.isChanging && land.shown.every((piece) => director.onScreen.includes(piece)) ? director.newest : null,
    /** Where a creature is drawn, which is between two cells while it walks. */
    creatureAt: (id: string) => crowd.actors.get(id)?.at ?? null,
    avatar: () => live.avatar,
  };
}
