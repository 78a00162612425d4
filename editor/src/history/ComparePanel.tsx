/** The difference between the version on screen and another version or fork, and merging a fork. */
import { effect, signal } from "@preact/signals";
import { address, get, list, picture } from "../api/http";
import type { World } from "../api/types";
import { openPanel } from "../state/layout";
import { openWorld } from "../state/opening";
import { view } from "../state/view";
import { mayEdit, newestVersion, route, shownVersion, showVersion, world, worldId } from "../state/world";
import { Button } from "../ui/buttons";
import { Pending } from "../ui/feedback";
import { Field, Select } from "../ui/fields";
import { Section } from "../ui/frames";
import { useLoaded } from "../ui/requests";
import { title } from "../wording";
import { Settling } from "./Settling";
import type { Checkpoint, Diff } from "./shapes";

const MOST_LISTED = 60;
const PICTURE_PX = 640;
const REST_MS = 300;

/** Without a world, the open one; without a version, its usual one. */
const baseline = signal<{ world?: string; version?: number }>({});

export function compareWith(version: number): void {
  baseline.value = { version };
  showVersion(null);
  openPanel.value = "Compare";
}

/** All the worlds that share the open one's first ancestor. */
function relatives(worlds: readonly World[], of: World): World[] {
  function root(each: World): string {
    const parent = worlds.find(({ id }) => id === each.parent);
    return parent ? root(parent) : (each.parent ?? each.id);
  }
  return worlds.filter((each) => each.id !== of.id && root(each) === root(of));
}

function Differences({ query }: { query: Record<string, string | number | undefined> }) {
  const diff = useLoaded(
    () => get<Diff>(route("/diff"), { ...query, limit: MOST_LISTED }),
    [JSON.stringify(query)],
    REST_MS,
  );
  if (!diff.value) return <Pending of={diff} />;
  const { summary, items, bbox, next } = diff.value;
  return (
    <div class="section">
      <p role="status">{summary}</p>
      {bbox && <Picture src={address(route("/diff.png"), { ...query, size: PICTURE_PX })} />}
      <ul class="rows" aria-label="Differences">
        {items.map(({ id, at, change, summary }) => (
          <li key={id}>
            <button type="button" class="entry" disabled={!at} onClick={() => at && view.flyTo(at)}>
              <span class={`dot ${change}`} title={title(change)} />
              <span class="grow">{summary}</span>
            </button>
          </li>
        ))}
      </ul>
      {next && <small>The first {MOST_LISTED} are listed.</small>}
    </div>
  );
}

function Picture({ src }: { src: string }) {
  const drawn = useLoaded(() => picture(src), [src]);
  if (drawn.value !== src) return <Pending of={{ failure: drawn.failure }} />;
  return (
    <a href={src} target="_blank" rel="noreferrer" title="Open it larger">
      <img class="picture" src={src} alt="Map of the differences" />
    </a>
  );
}

export function ComparePanel() {
  const open = world.value as World;
  const worlds = useLoaded(() => list<World>("v1/worlds", { limit: 1000 }), []).value ?? [];
  const checkpoints = useLoaded(() => list<Checkpoint>(route("/checkpoints")), []).value ?? [];
  const kin = relatives(worlds, open);
  const other = kin.find(({ id }) => id === baseline.value.world);
  const parent = kin.find(({ id, role }) => id === open.parent && role !== "viewer");
  const newest = other?.version ?? newestVersion.value;
  const version = Math.min(newest, baseline.value.version ?? (other ? newest : (open.forked_at ?? 0)));
  const shown = shownVersion.value;
  const choices = [
    ["", "This world"],
    ...checkpoints.map(({ name, version }) => [`@${version}`, `Checkpoint: ${name}`] as const),
    ...kin.map(({ id, name }) => [id, `${id === open.parent ? "Original" : "Fork"}: ${name}`] as const),
  ] as const;
  function choose(value: string): void {
    baseline.value = value.startsWith("@") ? { version: Number(value.slice(1)) } : { world: value };
  }
  function mergeBack(into: World): void {
    openWorld(into, { keepCamera: true });
    baseline.value = { world: open.id };
  }
  const chosen = other?.id ?? choices.find(([value]) => value === `@${baseline.value.version}`)?.[0] ?? "";
  return (
    <>
      <div class="grid two-to-one">
        <Select label="Compare with" choices={choices} value={chosen} onChoose={choose} />
        <Field
          label="At version"
          type="number"
          min={0}
          max={newest}
          value={version}
          onChange={({ currentTarget: { value } }) =>
            (baseline.value = { world: other?.id, version: value ? Math.abs(Math.trunc(Number(value))) : undefined })
          }
        />
      </div>
      {parent && !other && (
        <Button icon="fork" onClick={() => mergeBack(parent)}>
          Merge back into the original…
        </Button>
      )}
      {other && mayEdit.value && (
        <Section title={`Bring in the work of ${other.name}`}>
          <Settling
            key={other.id}
            action="Merge"
            suffix="/merge"
            body={{ source: other.id, version }}
            theirs="Take theirs"
          />
        </Section>
      )}
      <Section title={other ? `What is different in ${other.name}` : `From version ${version} to ${shown}`}>
        <Differences
          query={other ? { before: shown, other: other.id, after: version } : { before: version, after: shown }}
        />
      </Section>
    </>
  );
}

effect(() => {
  worldId.value;
  baseline.value = {};
});
