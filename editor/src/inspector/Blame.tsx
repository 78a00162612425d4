import { get } from "../api/http";
import type { Point } from "../api/types";
import { byline } from "../history/EntryDetails";
import type { Blamed } from "../history/shapes";
import { openPanel } from "../state/layout";
import { route, shownVersion, showVersion } from "../state/world";
import { Pending } from "../ui/feedback";
import { useLoaded } from "../ui/requests";

const MOST_SHOWN = 10;
const REST_MS = 250;

export function showInHistory(version: number): void {
  showVersion(version);
  openPanel.value = "History";
}

/** The entries that touched an object or a place. Each opens in the history, with its Decision. */
export function Blame({ of }: { of: { id: string } | { at: Point } }) {
  const version = shownVersion.value;
  const query = "id" in of ? { object: of.id } : { x: of.at[0], y: of.at[1] };
  const blame = useLoaded(
    () => get<Blamed>(route("/blame"), { ...query, version, limit: MOST_SHOWN }),
    [JSON.stringify(of), version],
    REST_MS,
  );
  if (!blame.value) return <Pending of={blame} />;
  const { items, message, more } = blame.value;
  if (!items.length) return <p class="muted">{message}</p>;
  return (
    <>
      <ol class="rows">
        {items.map((touch) => (
          <li key={touch.version}>
            <button type="button" class="entry" title={touch.summary} onClick={() => showInHistory(touch.version)}>
              <span class="grow">
                <span class="clamped">{touch.text}</span>{" "}
                <small>{[byline(touch), touch.model].filter(Boolean).join(" · ")}</small>
              </span>
            </button>
          </li>
        ))}
      </ol>
      {more && <small>Older changes are in the history.</small>}
    </>
  );
}
