/** One version: who made it, what the model took the words to mean, and what changed. */
import type { Attributes, Decision, Entry, Patch } from "../api/types";
import { view } from "../state/view";
import { counted, moment, shown, title } from "../wording";

const MOST_CHANGES = 12;
const INTERNAL = ["rank", "origin", "type", "parent", "fixtures"];

export function headline({ text, reverts }: Entry): string {
  return reverts ? `${text} (takes back version ${reverts})` : text;
}

export function byline({ version, author, created_at }: Entry): string {
  return [`Version ${version}`, author, moment(created_at)].filter(Boolean).join(" · ");
}

function Meaning({ decision: { meaning }, model }: { decision: Decision; model: string | null }) {
  return (
    <div class="section">
      <div>
        <h3>Decision</h3>
        <small>{model}</small>
      </div>
      {!meaning.actions && <p>{title(meaning.reason ?? meaning.about ?? meaning.type)}</p>}
      {meaning.actions?.map((action) => (
        <dl key={action} class="facts">
          <div>
            <dt>verb</dt>
            <dd>{action.verb}</dd>
          </div>
          {action.arguments.map((argument) => (
            <div key={argument}>
              <dt>{argument.role}</dt>
              <dd>
                {[argument.choice !== "none" && argument.choice, argument.phrase && `“${argument.phrase}”`]
                  .filter(Boolean)
                  .join(" ")}
              </dd>
            </div>
          ))}
        </dl>
      ))}
    </div>
  );
}

/** An id begins with its kind. */
function subjectOf({ id, before, after }: Patch): string {
  const { name, kind, edit } = { ...before, ...after } as Attributes & { edit?: { op: string } };
  return String(name || title(String(kind ?? edit?.op ?? /^[a-z_]+/.exec(id)?.[0] ?? id)));
}

function differences({ before, after }: Patch): string {
  const names = Object.keys({ ...before, ...after }).filter((name) => !INTERNAL.includes(name));
  return names
    .map((name) => `${name.replace("attributes.", "")}: ${shown(before?.[name])} → ${shown(after?.[name])}`)
    .join("; ");
}

function Change({ patch }: { patch: Patch }) {
  const { before, after } = patch;
  const isGone = !after || after.type === "removal";
  const change = isGone ? "removed" : before || after.origin ? "changed" : "added";
  const { at, edit } = { ...before, ...after } as { at?: [number, number]; edit?: { at?: [number, number] } };
  const place = at ?? edit?.at;
  const words = (
    <span class="grow">
      <b class={change}>{title(change)}</b> {subjectOf(patch)}{" "}
      {before && !isGone && <small>{differences(patch)}</small>}
    </span>
  );
  return (
    <li>
      {place ? (
        <button type="button" class="entry" title="Fly there" onClick={() => view.flyTo(place)}>
          {words}
        </button>
      ) : (
        words
      )}
    </li>
  );
}

export function EntryDetails({ entry: { decision, model, changes, reverts } }: { entry: Entry }) {
  return (
    <>
      {decision && <Meaning decision={decision} model={model} />}
      <div>
        <h3>{reverts ? `Changes, taking back version ${reverts}` : "Changes"}</h3>
        <ul class="rows">
          {changes.slice(0, MOST_CHANGES).map((patch) => (
            <Change key={patch.id} patch={patch} />
          ))}
        </ul>
        {changes.length > MOST_CHANGES && <small>and {counted(changes.length - MOST_CHANGES, "other")}</small>}
      </div>
    </>
  );
}
