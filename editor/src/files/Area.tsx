/** The box that a panel works on: typed in, or taken from the camera or a drawn outline. */
import { useSignalEffect } from "@preact/signals";
import { useState } from "preact/hooks";
import { type Box, boxOf } from "../geometry";
import type { Finding } from "../scene/api";
import { sketch } from "../state/pointing";
import { view } from "../state/view";
import { Button } from "../ui/buttons";
import { Field } from "../ui/fields";

const EDGES = ["West", "South", "East", "North"];

function aroundCamera(side: number): Box {
  const [x, y] = [Math.round(view.pose.x - side / 2), Math.round(view.pose.y - side / 2)];
  return [x, y, x + side, y + side];
}

export function useArea(side: number) {
  const [box, setBox] = useState(() => aroundCamera(side));
  useSignalEffect(() => {
    if (sketch.value?.shape === "outline") setBox(boxOf(sketch.value.points).map(Math.round) as unknown as Box);
  });
  return { box, setBox };
}

export function frameOf([x0, y0, x1, y1]: Box, text: string): Finding {
  const path = [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
    [x0, y0],
  ] as const;
  return { id: "area", at: [(x0 + x1) / 2, y1], text, severity: "note", path };
}

export function Area({ box, setBox }: ReturnType<typeof useArea>) {
  const [width, length] = [box[2] - box[0], box[3] - box[1]];
  function change(index: number, edge: number): void {
    if (Number.isFinite(edge)) setBox(box.with(index, edge) as unknown as Box);
  }
  return (
    <fieldset class="section" aria-label="Area">
      <div class="grid four">
        {EDGES.map((edge, index) => (
          <Field
            key={edge}
            label={edge}
            type="number"
            step="any"
            required
            value={box[index]}
            onChange={(event) => change(index, event.currentTarget.valueAsNumber)}
          />
        ))}
      </div>
      <div class="row">
        <small class="grow">
          {Math.round(width)} × {Math.round(length)} m, or draw it with Outline
        </small>
        <Button onClick={() => setBox(aroundCamera(Math.max(width, length, 1)))}>Centre on view</Button>
      </div>
    </fieldset>
  );
}
