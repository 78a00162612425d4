import { useComputed } from "@preact/signals";
import { useState } from "preact/hooks";
import { address, list, picture } from "../api/http";
import type { Intent, Place, Point } from "../api/types";
import { distance, snapped } from "../geometry";
import { edit } from "../state/conversation";
import { overlay } from "../state/layout";
import { goTo, isSettlement, placesAround } from "../state/places";
import { pose, view } from "../state/view";
import { mayEdit, route, shownVersion } from "../state/world";
import { IconButton } from "../ui/buttons";
import { Pending } from "../ui/feedback";
import { Check } from "../ui/fields";
import { Section } from "../ui/frames";
import { useLoaded } from "../ui/requests";
import { metres, nameOf, position, title } from "../wording";
import { MapPicture } from "./MapPicture";

const SPANS_M = [256, 512, 1024, 2048, 4096, 8192];
const PICTURE_PX = 480;
const MOST_LISTED = 12;
const REST_MS = 300;

function Remoteness({ at }: { at: Point }) {
  return <>{metres(distance(at, [pose.value.x, pose.value.y]))}</>;
}

function wish({ edit }: Intent): string {
  if (edit.op === "intend") return edit.name ? `${edit.name} (${edit.kind})` : title(edit.kind ?? "");
  return edit.op === "reroll"
    ? "Rerolled region"
    : `Region of ${[edit.biome, edit.land_use].filter(Boolean).join(" and ")}`;
}

function Intents({ intents }: { intents: readonly Intent[] }) {
  if (!intents.length)
    return <p class="muted">None. Ask for something far off, such as “a fishing village 12 km east”.</p>;
  return (
    <ul class="rows">
      {intents.map((intent) => (
        <li key={intent.id}>
          <button
            type="button"
            class="entry"
            title={`Fly to ${position(intent.edit.at)}`}
            onClick={() => view.flyTo(intent.edit.at, 250)}
          >
            <span class="grow">{wish(intent)}</span>{" "}
            <small>
              <Remoteness at={intent.edit.at} />
            </small>
          </button>
          {mayEdit.value && (
            <IconButton
              icon="close"
              label={`Withdraw ${wish(intent)}`}
              onClick={() => edit({ op: "remove", id: intent.id })}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

function Places({ places }: { places: readonly Place[] }) {
  if (!places.length) return <p class="muted">Nothing here has a name.</p>;
  return (
    <ul class="rows">
      {places.slice(0, MOST_LISTED).map((place) => (
        <li key={place.id}>
          <button type="button" class="entry" onClick={() => goTo(place)}>
            <span class="grow">{nameOf(place)}</span>{" "}
            <small>
              {title(place.kind)} · <Remoteness at={place.at} />
            </small>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function MapPanel() {
  const [zoom, setZoom] = useState(3);
  const [span = 0, version] = [SPANS_M[zoom], shownVersion.value];
  // The map follows the camera in steps, so that it is not drawn afresh for every metre.
  const grid = useComputed(() => SPANS_M.map((each) => snapped([pose.value.x, pose.value.y], each / 4)).join(";"));
  const [x = 0, y = 0] = grid.value.split(";")[zoom]?.split(",").map(Number) ?? [];
  const intents = useLoaded(() => list<Intent>(route("/intents"), { version }), [version], REST_MS);
  const sheet = useLoaded(
    async () => {
      const src = address(route("/view.png"), { x, y, span, size: PICTURE_PX, version });
      const [places] = await Promise.all([placesAround([x, y], span / 2), picture(src)]);
      return { centre: [x, y] as const, span, places, picture: src };
    },
    [x, y, span, version],
    REST_MS,
  );
  return (
    <>
      <div class="map">
        {sheet.value && (
          <MapPicture
            {...sheet.value}
            places={sheet.value.places.filter(isSettlement)}
            wishes={intents.value?.map(({ edit }) => edit.at) ?? []}
          />
        )}
        <Pending of={sheet} />
      </div>
      <div class="row">
        <span class="grow muted">{metres(span)} across</span>
        <IconButton
          icon="minus"
          label="Zoom out"
          disabled={zoom === SPANS_M.length - 1}
          onClick={() => setZoom(zoom + 1)}
        />
        <IconButton icon="plus" label="Zoom in" disabled={zoom === 0} onClick={() => setZoom(zoom - 1)} />
      </div>
      <Check
        label="Overlay of plans, tiles and streaming"
        checked={overlay.value}
        onToggle={(shown) => (overlay.value = shown)}
      />
      <Section title="Pending intents">
        {intents.value ? <Intents intents={intents.value} /> : <Pending of={intents} />}
      </Section>
      {sheet.value && (
        <Section title="Places">
          <Places places={sheet.value.places} />
        </Section>
      )}
    </>
  );
}
