import { useEffect, useState } from "preact/hooks";
import { list } from "../api/http";
import type { Kind, Prefab } from "../api/types";
import { kinds, loadKinds } from "../state/catalogue";
import { edit } from "../state/conversation";
import { areaRadius, held, hold, toolName } from "../state/tools";
import { view } from "../state/view";
import { newestVersion, route } from "../state/world";
import { IconButton } from "../ui/buttons";
import { Slider } from "../ui/fields";
import { Panel, Section } from "../ui/frames";
import { useLoaded } from "../ui/requests";
import { counted, title } from "../wording";
import { Thumbnail } from "./Thumbnail";

const SHELVES = ["Buildings", "Nature", "Roads and walls", "Areas", "People and animals", "Props", "Blockout shapes"];
const WIDEST_AREA_M = 600;

function shelfOf({ family, groups, name }: Kind): string {
  if (family !== "placed") return { line: "Roads and walls", area: "Areas", creature: "People and animals" }[family];
  if (groups.includes("building")) return "Buildings";
  if (groups.includes("plant") || name === "rock") return "Nature";
  return groups.includes("shape") ? "Blockout shapes" : "Props";
}

/** The view takes the keyboard, so that R turns the ghost and Enter places it. */
function take(thing: Kind | Prefab): void {
  hold(thing);
  view.focus();
}

function Prefabs({ wanted }: { wanted: string }) {
  const saved = useLoaded(() => list<Prefab>(route("/prefabs")), [newestVersion.value]).value ?? [];
  const prefabs = saved.filter(({ name }) => name.toLowerCase().includes(wanted));
  if (!prefabs.length) return null;
  const heldId = held.value && "id" in held.value ? held.value.id : null;
  return (
    <Section title="Prefabs">
      <ul class="rows">
        {prefabs.map((prefab) => (
          <li key={prefab.id}>
            <button type="button" class="entry" aria-pressed={prefab.id === heldId} onClick={() => take(prefab)}>
              <span class="grow">{prefab.name}</span> <small>{counted(prefab.parts.length, "part")}</small>
            </button>
            <IconButton
              icon="trash"
              label={`Delete the prefab ${prefab.name}`}
              onClick={() => edit({ op: "remove", id: prefab.id })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Palette() {
  const [filter, setFilter] = useState("");
  useEffect(() => void loadKinds(), []);
  const wanted = filter.trim().toLowerCase();
  const fitting = kinds.value.filter(
    ({ name, words }) =>
      name !== "group" && [title(name).toLowerCase(), ...Object.keys(words)].some((word) => word.includes(wanted)),
  );
  const heldKind = held.value && "family" in held.value ? held.value : null;
  return (
    <Panel title="Palette" onClose={() => (toolName.value = "select")}>
      <div class="pinned">
        <input
          type="search"
          aria-label="Filter the palette"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        {heldKind?.family === "area" && (
          <Slider
            label="Radius"
            range={[2, WIDEST_AREA_M]}
            value={areaRadius.value}
            text={`${areaRadius.value} m`}
            onSlide={(radius) => (areaRadius.value = radius)}
          />
        )}
      </div>
      <Prefabs wanted={wanted} />
      {!fitting.length && <p class="muted">No kind fits that.</p>}
      {SHELVES.map((shelf) => {
        const shelved = fitting.filter((kind) => shelfOf(kind) === shelf);
        return (
          shelved.length > 0 && (
            <Section key={shelf} title={shelf}>
              <div class="shelf">
                {shelved.map((kind) => (
                  <button
                    key={kind.name}
                    type="button"
                    aria-pressed={kind.name === heldKind?.name}
                    onClick={() => take(kind)}
                  >
                    <Thumbnail kind={kind} />
                    {title(kind.name)}
                  </button>
                ))}
              </div>
            </Section>
          )
        );
      })}
    </Panel>
  );
}
