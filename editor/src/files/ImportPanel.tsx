import { useState } from "preact/hooks";
import { upload } from "../api/http";
import type { Outcome } from "../api/types";
import { kinds } from "../state/catalogue";
import { change } from "../state/conversation";
import { here } from "../state/pointing";
import { author } from "../state/session";
import { view } from "../state/view";
import { mayEdit, route } from "../state/world";
import { Choices } from "../ui/buttons";
import { Check, chosenFile, Field, Form, fileOf, Select, type Values } from "../ui/fields";
import { Fold } from "../ui/frames";
import { useMarks } from "../ui/marks";
import { title } from "../wording";
import { Area, frameOf, useArea } from "./Area";

const USUAL_SIDE_M = 256;
const SUBJECTS = { heightmap: "Heightmap", objects: "Objects" };
const AS_THE_FILE_SAYS = ["", "As the file says"] as const;

/** The reply, or the fault with its line, appears at the command bar like any other edit's. */
function send(subject: keyof typeof SUBJECTS, file: File, query: Values) {
  const path = route(`/imports/${subject}`);
  return change(`Import ${file.name}`, (key) =>
    upload<Outcome>(path, file, { ...query, name: file.name, author: author.value }, key),
  );
}

function Placing({ area }: { area: ReturnType<typeof useArea> }) {
  useMarks([frameOf(area.box, "Import area")]);
  return <Area {...area} />;
}

function Heightmap() {
  const area = useArea(USUAL_SIDE_M);
  const [whereItWas, setWhereItWas] = useState(false);
  async function submit({ min_height, max_height, first_row, columns, blend }: Values, form: HTMLFormElement) {
    const sidecar = await fileOf(form, "sidecar")?.text();
    const bbox = whereItWas ? undefined : area.box.join();
    return send("heightmap", chosenFile(form), { bbox, min_height, max_height, first_row, columns, blend, sidecar });
  }
  return (
    <Form action="Import heightmap" doing="Importing…" onSubmit={submit}>
      <Field label="PNG or RAW file, or an exported zip" name="file" type="file" required />
      <div class="grid wide">
        <Field label="Height of black" name="min_height" type="number" step="any" unit="m" placeholder="0" />
        <Field label="Height of white" name="max_height" type="number" step="any" unit="m" />
      </div>
      <Check label="Put it where it was exported from" checked={whereItWas} onToggle={setWhereItWas} />
      {!whereItWas && <Placing area={area} />}
      <Fold title="More settings">
        <Field label="Its .json file" name="sidecar" type="file" />
        <Select
          label="First row"
          name="first_row"
          choices={[AS_THE_FILE_SAYS, ["north", "North"], ["south", "South"]]}
        />
        <div class="grid wide">
          <Field label="Columns of a RAW" name="columns" type="number" placeholder="Square" />
          <Field label="Blend at the edge" name="blend" type="number" step="any" unit="m" placeholder="To suit" />
        </div>
      </Fold>
    </Form>
  );
}

function Objects() {
  function submit({ kind, units, decimal, atHere }: Values, form: HTMLFormElement) {
    const origin = atHere && (here.value ?? [view.pose.x, view.pose.y]).map(Math.round).join();
    return send("objects", chosenFile(form), { kind, units, decimal, origin });
  }
  const names = kinds.value.map(({ name }) => name).filter((name) => name !== "group");
  return (
    <Form action="Import objects" doing="Importing…" onSubmit={submit}>
      <Field label="CSV or GeoJSON file" name="file" type="file" required />
      <p class="muted">A table needs the columns kind, x and y. Further ones become attributes.</p>
      <Check label="Count its coordinates from “here”" name="atHere" />
      <Fold title="More settings">
        <Select
          label="Kind, for rows without one"
          name="kind"
          choices={[AS_THE_FILE_SAYS, ...names.sort().map((name) => [name, title(name)] as const)]}
        />
        <Select label="Units" name="units" choices={[AS_THE_FILE_SAYS, ["metres", "Metres"], ["degrees", "Degrees"]]} />
        <Select
          label="Decimal mark"
          name="decimal"
          choices={[AS_THE_FILE_SAYS, ["point", "Point"], ["comma", "Comma"]]}
        />
      </Fold>
    </Form>
  );
}

export function ImportPanel() {
  const [subject, setSubject] = useState<keyof typeof SUBJECTS>("heightmap");
  return (
    <fieldset class="section" disabled={!mayEdit.value}>
      <Choices label="What to import" choices={SUBJECTS} value={subject} onChoose={setSubject} />
      {subject === "heightmap" ? <Heightmap /> : <Objects />}
      <small>An import is one edit, which Undo takes back.</small>
    </fieldset>
  );
}
