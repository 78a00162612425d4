/** Commands to try with one click, chosen by what is pointed at. Each gives way to another once it is tried. */
import { kindOf } from "../state/catalogue";
import { busy, exchanges, options, preview } from "../state/conversation";
import { inPlay } from "../state/playing";
import { selection, sketch } from "../state/pointing";
import { toolName } from "../state/tools";

const MOST_SHOWN = 3;
const EXAMPLES = {
  ground: ["build a tower here", "plant ten pines around here", "put a village here", "put five sheep here"],
  stroke: ["build a road along this", "build a stone wall along this", "put lamps along this"],
  outline: ["plant a forest in here", "make a lake in here", "flatten the ground in here"],
  water: ["build a bridge here", "build a stone bridge here"],
  placed: ["make this taller", "paint this red", "put a fence around this"],
  line: ["make this wider", "plant oaks along this"],
  area: ["build a wall around this", "put five sheep in this"],
  creature: ["follow me", "patrol around here"],
};

function subject(): keyof typeof EXAMPLES {
  if (sketch.value) return sketch.value.shape;
  const kind = kindOf(selection.value[0]?.kind ?? "");
  return kind?.name === "river" || kind?.name === "lake" ? "water" : (kind?.family ?? "ground");
}

export function Examples({ onChoose }: { onChoose: (text: string) => void }) {
  const isEngaged = busy.value || options.value.length > 0 || preview.value || inPlay.value;
  const untried = EXAMPLES[subject()].filter((text) => !exchanges.value.some(({ said }) => said === text));
  if (isEngaged || !untried.length || toolName.value !== "select") return null;
  return (
    <ul class="examples" aria-label="Examples">
      {untried.slice(0, MOST_SHOWN).map((text) => (
        <li key={text}>
          <button type="button" class="card" onClick={() => onChoose(text)}>
            {text}
          </button>
        </li>
      ))}
    </ul>
  );
}
