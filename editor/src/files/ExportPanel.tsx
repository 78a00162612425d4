import { useState } from "preact/hooks";
import { list } from "../api/http";
import { pastVersion, route } from "../state/world";
import { Button } from "../ui/buttons";
import { Pending, reveal } from "../ui/feedback";
import { Check, Field, Form, numberOr, Select, type Values } from "../ui/fields";
import { Fold } from "../ui/frames";
import { Icon } from "../ui/Icon";
import { useMarks } from "../ui/marks";
import { useLoaded } from "../ui/requests";
import { megabytes } from "../wording";
import { Area, frameOf, useArea } from "./Area";
import { cancelExport, fileAddress, job, startExport } from "./exporting";

const USUAL_SIDE_M = 256;
const ENGINES = [
  ["", "None"],
  ["unity", "Unity"],
  ["unreal", "Unreal"],
  ["godot", "Godot"],
] as const;

interface Format {
  name: string;
  title: string;
  options: string[];
}

function Progress() {
  const state = job.value;
  if (!state || state.status === "failed") return null;
  if (state.status !== "done") {
    return (
      <div class="row">
        <progress class="grow" aria-label="Export progress" value={state.progress} />
        <small>{Math.round(100 * state.progress)}%</small>
        <Button onClick={cancelExport}>Cancel</Button>
      </div>
    );
  }
  return (
    <div key="done" ref={reveal} class="section" role="status">
      <p class="reply">
        <Icon name="check" />
        <span>
          <a href={fileAddress(state)} download={state.file_name ?? ""}>
            Download {state.file_name}
          </a>{" "}
          <small>{megabytes(state.size ?? 0)}</small>
        </span>
      </p>
      {state.notes.length > 0 && <pre class="notes">{state.notes.join("\n")}</pre>}
    </div>
  );
}

export function ExportPanel() {
  const formats = useLoaded(() => list<Format>("v1/export-formats"), []);
  const [format, setFormat] = useState("glb");
  const area = useArea(USUAL_SIDE_M);
  useMarks([frameOf(area.box, "Export area")]);
  if (!formats.value) return <Pending of={formats} />;
  const takes = (option: string) => formats.value?.find(({ name }) => name === format)?.options.includes(option);
  const version = pastVersion.value;
  function submit({ preset, masks, resolution, size }: Values) {
    const options = {
      preset,
      masks: takes("masks") ? Boolean(masks) : undefined,
      resolution: numberOr(resolution),
      size: numberOr(size),
    };
    return startExport({ format, bbox: area.box, version, ...options });
  }
  return (
    <>
      <Form
        action={version === null ? "Start export" : `Start export of version ${version}`}
        doing="Exporting…"
        onSubmit={submit}
      >
        <Select
          label="Format"
          choices={formats.value.map(({ name, title }) => [name, title])}
          value={format}
          onChoose={setFormat}
        />
        <div class="grid wide">
          {takes("preset") && (
            <Select
              label="Engine preset"
              name="preset"
              choices={ENGINES.filter(([engine]) => format === "r16" || ["", "unreal"].includes(engine))}
            />
          )}
          {takes("resolution") && (
            <Field label="Resolution" name="resolution" type="number" step="any" unit="m" placeholder="1" />
          )}
          {takes("size") && <Field label="Longer side" name="size" type="number" unit="px" placeholder="To suit" />}
        </div>
        {takes("masks") && <Check label="With biome, road and water masks" name="masks" defaultChecked />}
        <Area {...area} />
      </Form>
      <Progress />
      <Fold title="The whole world, as an archive">
        <p class="muted">One file with the history, plans, kinds and prefabs. Open it from the list of worlds.</p>
        <a href={route("/archive")} download>
          Download archive
        </a>
      </Fold>
    </>
  );
}
