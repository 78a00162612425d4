import type { Place, Point } from "../api/types";
import { goTo } from "../state/places";
import { pose, view } from "../state/view";
import { Icon } from "../ui/Icon";

/** A name's room on the map, as shares of its side. */
const NAME_ROOM = [0.24, 0.07] as const;

interface Sheet {
  centre: Point;
  span: number;
}

function shareOf([x, y]: Point, { centre, span }: Sheet): Point {
  return [0.5 + (x - centre[0]) / span, 0.5 - (y - centre[1]) / span];
}

function placed([across, down]: Point) {
  return { left: `${100 * across}%`, top: `${100 * down}%` };
}

/** Slid sideways by as much as it is off the middle, so that the map's edge never cuts it. */
function nameAt(share: Point) {
  return { ...placed(share), translate: `${-100 * share[0]}% -50%` };
}

/** Of names that would overlap, the first is written. */
function legible(places: readonly Place[], sheet: Sheet): { place: Place; share: Point }[] {
  const written: { place: Place; share: Point }[] = [];
  for (const place of places) {
    const [across, down] = shareOf(place.at, sheet);
    const share = [across, down] as const;
    const clashes = written.some((other) =>
      NAME_ROOM.every((room, axis) => Math.abs((other.share[axis] ?? 0) - (share[axis] ?? 0)) < room),
    );
    if (!clashes && across > 0 && across < 1 && down > 0.09 && down < 0.97) written.push({ place, share });
  }
  return written;
}

function CameraMark({ sheet }: { sheet: Sheet }) {
  const { x, y, heading } = pose.value;
  return (
    <span class="mark camera" style={{ ...placed(shareOf([x, y], sheet)), rotate: `${heading}deg` }}>
      <Icon name="north" />
    </span>
  );
}

interface MapPictureProps extends Sheet {
  picture: string;
  places: readonly Place[];
  wishes: readonly Point[];
}

export function MapPicture({ picture, places, wishes, ...sheet }: MapPictureProps) {
  function flyToClick({ offsetX, offsetY, currentTarget }: PointerEvent): void {
    const { clientWidth, clientHeight } = currentTarget as HTMLElement;
    const { centre, span } = sheet;
    view.flyTo(
      [centre[0] + (offsetX / clientWidth - 0.5) * span, centre[1] - (offsetY / clientHeight - 0.5) * span],
      100,
    );
  }
  return (
    <>
      <img src={picture} alt="Map of the land around the camera, north up" draggable={false} onPointerUp={flyToClick} />
      {wishes.map((at) => (
        <span key={at.join()} class="mark wish" style={placed(shareOf(at, sheet))}>
          <Icon name="flag" />
        </span>
      ))}
      <CameraMark sheet={sheet} />
      {legible(places, sheet).map(({ place, share }) => (
        <button key={place.id} type="button" class="map-name" style={nameAt(share)} onClick={() => goTo(place)}>
          {place.name}
        </button>
      ))}
    </>
  );
}
