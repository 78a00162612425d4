import { useSignal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { get, list, post, remove } from "../api/http";
import type { Entry } from "../api/types";
import { author } from "../state/session";
import { isViewer, newestVersion, pastVersion, route, shownVersion, showVersion } from "../state/world";
import { Button, IconButton } from "../ui/buttons";
import { Failure, Pending, reveal } from "../ui/feedback";
import { Field, Form, Slider } from "../ui/fields";
import { Fold } from "../ui/frames";
import { useAction, useLoaded } from "../ui/requests";
import { compareWith } from "./ComparePanel";
import { byline, EntryDetails, headline } from "./EntryDetails";
import { ForkButton } from "./ForkButton";
import { Settling } from "./Settling";
import type { Checkpoint } from "./shapes";

const PAGE = 40;
/** While the slider moves, the land follows only this often. */
const SCRUB_MS = 200;

function Timeline() {
  const dragged = useSignal<number | null>(null);
  const timer = useRef<number>(undefined);
  const [version, newest] = [dragged.value ?? shownVersion.value, newestVersion.value];
  function slide(to: number): void {
    dragged.value = to;
    timer.current ??= window.setTimeout(() => {
      showVersion(dragged.value);
      dragged.value = null;
      timer.current = undefined;
    }, SCRUB_MS);
  }
  return (
    <div class="pinned timeline">
      <Slider
        label="Timeline"
        range={[0, newest]}
        value={version}
        text={`Version ${version} of ${newest}`}
        onSlide={slide}
      />
      <IconButton icon="left" label="Earlier version" disabled={version === 0} onClick={() => slide(version - 1)} />
      <IconButton icon="right" label="Later version" disabled={version === newest} onClick={() => slide(version + 1)} />
    </div>
  );
}

function Checkpoints({ checkpoints, onChange }: { checkpoints: readonly Checkpoint[]; onChange: () => void }) {
  const removal = useAction();
  async function add({ name = "" }, form: HTMLFormElement) {
    await post(route("/checkpoints"), { name, version: pastVersion.value, author: author.value });
    form.reset();
    onChange();
  }
  const forget = (name: string) => remove(route(`/checkpoints/${encodeURIComponent(name)}`)).then(onChange);
  return (
    <Fold title={checkpoints.length ? `Checkpoints (${checkpoints.length})` : "Checkpoints"}>
      <ul class="rows">
        {checkpoints.map(({ name, version }) => (
          <li key={name}>
            <button type="button" class="entry" onClick={() => showVersion(version)}>
              <span class="grow">{name}</span> <small>Version {version}</small>
            </button>
            {!isViewer.value && (
              <IconButton
                icon="close"
                label={`Delete the checkpoint ${name}`}
                onClick={() => removal.run(() => forget(name))}
              />
            )}
          </li>
        ))}
      </ul>
      <Failure text={removal.failure} />
      {!isViewer.value && (
        <Form inline action="Add" onSubmit={add}>
          <Field label="Checkpoint name" name="name" placeholder={`For version ${shownVersion.value}`} required />
        </Form>
      )}
    </Fold>
  );
}

function Row({ version, entry, checkpoints }: { version: number; entry?: Entry; checkpoints: readonly Checkpoint[] }) {
  const isShown = version === shownVersion.value;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => void (isShown && pastVersion.peek() !== null && reveal(row.current)), [isShown]);
  return (
    <li ref={row}>
      <button type="button" class="entry" aria-current={isShown} onClick={() => showVersion(version)}>
        <span class="grow">
          <span class="clamped">{entry ? headline(entry) : "The world as it was made"}</span>{" "}
          <small>{entry ? byline(entry) : "Version 0"}</small>
          {checkpoints.map(
            ({ name, version: its }) =>
              its === version && (
                <span key={name} class="badge subject">
                  {name}
                </span>
              ),
          )}
        </span>
      </button>
      {isShown && (
        <div class="section details">
          {entry && <EntryDetails entry={entry} />}
          <div class="actions">
            {pastVersion.value === null ? (
              <ForkButton version={version} />
            ) : (
              <Button onClick={() => compareWith(version)}>Compare with now</Button>
            )}
            {entry && !isViewer.value && (
              <Settling action="Revert this change" suffix="/revert" body={{ version }} theirs="Revert it too" />
            )}
          </div>
        </div>
      )}
    </li>
  );
}

export function HistoryPanel() {
  const [changes, setChanges] = useState(0);
  const newest = newestVersion.value;
  const checkpoints = useLoaded(() => list<Checkpoint>(route("/checkpoints")), [changes]).value ?? [];
  // The page of entries, counted from the newest, that holds the version on screen.
  const last = newest - Math.floor(Math.max(0, newest - Math.max(1, shownVersion.value)) / PAGE) * PAGE;
  const after = Math.max(0, last - PAGE);
  const page = useLoaded(
    () => get<{ items: Entry[] }>(route("/history"), { cursor: after, limit: Math.max(1, last - after) }),
    [after, last],
  );
  return (
    <>
      <Timeline />
      <Checkpoints checkpoints={checkpoints} onChange={() => setChanges(changes + 1)} />
      <Pending of={page} />
      {last < newest && <Button onClick={() => showVersion(last + 1)}>Newer versions</Button>}
      <ol class="entries" aria-label="Versions">
        {page.value?.items.toReversed().map((entry) => (
          <Row key={entry.version} version={entry.version} entry={entry} checkpoints={checkpoints} />
        ))}
        {page.value && after === 0 && <Row version={0} checkpoints={checkpoints} />}
      </ol>
      {after > 0 && <Button onClick={() => showVersion(after)}>Older versions</Button>}
    </>
  );
}
