import type { WorldObject } from "../api/types";
import { centreOf } from "../geometry";
import { duplicateSelection, lockSelection, removeSelection, savePrefab } from "../state/editing";
import { select, selection } from "../state/pointing";
import { view } from "../state/view";
import { mayEdit } from "../state/world";
import { Button, IconButton } from "../ui/buttons";
import { Check, Field, Form } from "../ui/fields";
import { Fold, Panel, Section } from "../ui/frames";
import { counted, nameOf, title } from "../wording";
import { Blame } from "./Blame";
import { Looks, OwnProperties, Placement, Sizes } from "./properties";

function summary(objects: readonly WorldObject[]): string {
  const counts = new Map<string, number>();
  for (const { kind } of objects) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return [...counts].map(([kind, count]) => `${title(kind)} × ${count}`).join(", ");
}

export function Inspector() {
  const objects = selection.value;
  const [first] = objects;
  if (!first) return null;
  const only = objects.length === 1 ? first : null;
  const { parent, progress } = only ?? {};
  const disabled = !mayEdit.value || objects.every(({ avatar }) => avatar);
  return (
    <Panel title="Inspector" onClose={() => select([])}>
      <div class="row">
        <p class="grow">
          <b class="subject">{only ? nameOf(only) : counted(objects.length, "object")}</b>
          <small>{only ? only.name && title(only.kind) : summary(objects)}</small>
        </p>
        <IconButton
          icon="target"
          label="Fly to it"
          onClick={() => view.flyTo(centreOf(objects.map(({ at }) => at)), only?.radius ?? undefined)}
        />
        <IconButton
          icon="copy"
          label="Duplicate"
          hint="Duplicate (Ctrl+D)"
          disabled={disabled}
          onClick={duplicateSelection}
        />
        <IconButton icon="trash" label="Delete" hint="Delete (Del)" disabled={disabled} onClick={removeSelection} />
      </div>
      {progress && <p class="muted">{[title(progress.status), progress.reason].filter(Boolean).join(": ")}</p>}
      <fieldset key={objects.map(({ id }) => id).join()} class="section" disabled={disabled}>
        {only && <Placement object={only} />}
        {only && <Sizes object={only} />}
        <Looks objects={objects} />
        <div class="row" title="A locked object stays when its land is planned afresh, and can’t be dragged">
          <Check label="Locked" checked={objects.every(({ locked }) => locked)} onToggle={lockSelection} />
        </div>
        {only && <OwnProperties object={only} />}
        {!disabled && objects.some(({ kind }) => kind !== "group") && (
          <Fold title="Save as a prefab">
            <Form inline action="Save" onSubmit={({ name = "" }) => savePrefab(name)}>
              <Field label="Prefab name" name="name" required />
            </Form>
          </Fold>
        )}
      </fieldset>
      {parent && <Button onClick={() => select([parent])}>Select what it belongs to</Button>}
      {only && !only.avatar && (
        <Section title="Who changed it">
          <Blame key={only.id} of={{ id: only.id }} />
        </Section>
      )}
    </Panel>
  );
}
