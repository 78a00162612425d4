import { createRef } from "preact";
import { useState } from "preact/hooks";
import { list } from "../api/http";
import type { Place, Point } from "../api/types";
import { distance } from "../geometry";
import { goTo } from "../state/places";
import { view } from "../state/view";
import { pastVersion, route } from "../state/world";
import { Failure, Waiting } from "../ui/feedback";
import { Icon } from "../ui/Icon";
import { useLoaded } from "../ui/requests";
import { metres, nameOf, position, title } from "../wording";

const COORDINATES = /^\(?(-?\d{1,7}(?:\.\d+)?)[,;\s]+(-?\d{1,7}(?:\.\d+)?)\)?$/;
const MOST_FOUND = 8;
const TYPING_REST_MS = 200;

const input = createRef<HTMLInputElement>();

export function focusSearch(): void {
  input.current?.focus();
}

async function find(words: string): Promise<Place[]> {
  const [, east, north] = COORDINATES.exec(words) ?? [];
  if (east && north) {
    const at: Point = [Number(east), Number(north)];
    return [{ id: "", kind: "position", name: position(at), at, radius: null, intended: false }];
  }
  const { x, y } = view.pose;
  return words ? list<Place>(route("/search"), { q: words, x, y, limit: MOST_FOUND, version: pastVersion.value }) : [];
}

export function Search() {
  const [typed, setTyped] = useState("");
  const [active, setActive] = useState(0);
  const words = typed.trim();
  const loaded = useLoaded(async () => ({ words, places: await find(words) }), [words], TYPING_REST_MS);
  const places = words && loaded.value?.words === words ? loaded.value.places : undefined;

  function choose(place: Place | undefined): void {
    if (!place) return;
    goTo(place);
    setTyped("");
    view.focus();
  }

  async function onKeyDown({ key, isComposing }: KeyboardEvent): Promise<void> {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step && places?.length) setActive((active + step + places.length) % places.length);
    if (key === "Enter" && !isComposing) choose((places ?? (await find(words).catch(() => [])))[active]);
    if (key === "Escape") setTyped("");
  }

  return (
    <search class="search card">
      <Icon name="search" />
      <input
        ref={input}
        type="text"
        role="combobox"
        aria-label="Search by name"
        aria-expanded={Boolean(places?.length)}
        aria-controls="found"
        aria-activedescendant={places?.length ? `found-${active}` : undefined}
        placeholder="Search by name"
        autocomplete="off"
        maxLength={200}
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div class="found card" hidden={!words}>
        <div id="found" role="listbox" aria-label="Found">
          {places?.map((place, index) => (
            <button
              key={place.id}
              id={`found-${index}`}
              type="button"
              role="option"
              class="entry"
              tabIndex={-1}
              aria-selected={index === active}
              onClick={() => choose(place)}
            >
              <span class="grow">{nameOf(place)}</span>{" "}
              <small>
                {title(place.intended ? `planned ${place.kind}` : place.kind)} ·{" "}
                {metres(distance(place.at, [view.pose.x, view.pose.y]))}
              </small>
            </button>
          ))}
        </div>
        <Failure text={loaded.failure} />
        {!places && !loaded.failure && <Waiting>Searching…</Waiting>}
        {places?.length === 0 && <p class="muted">Nothing of that name is near here, or was made by hand.</p>}
      </div>
    </search>
  );
}
