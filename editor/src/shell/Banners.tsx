/** What is said at the top of the view: the page's state, how to use the tool in hand, and passing news. */
import { ForkButton } from "../history/ForkButton";
import { notices } from "../state/notices";
import { hasPlayed, inPlay, resetCreatures } from "../state/playing";
import { held, toolName } from "../state/tools";
import { cameraMode, link, running, view, viewStatus } from "../state/view";
import { mayEdit, newestVersion, pastVersion, showVersion } from "../state/world";
import { Button } from "../ui/buttons";
import { Spinner } from "../ui/feedback";
import { Icon } from "../ui/Icon";

const TOOL_HINTS = {
  select: null,
  box: "Drag a box round the things to select.",
  stroke: "Drag to draw a line, then say what goes along it.",
  outline: "Drag round an area, then say what goes in it.",
  brush: "Drag over the ground. Shift turns raising into lowering.",
};
const CAMERA_HINTS = {
  orbit: null,
  fly: "W A S D to fly, drag to look, Shift to hurry. Esc leaves.",
  walk: "W A S D to walk, drag to look, Shift to hurry. Esc leaves.",
};

function hint(): string | null {
  if (inPlay.value) return "W A S D to walk, drag to look, Space to strike, F to shoot. Esc leaves.";
  const [tool, thing] = [toolName.value, held.value];
  if (tool !== "place") return TOOL_HINTS[tool] ?? CAMERA_HINTS[cameraMode.value];
  if (!thing) return "Pick something to place.";
  const isLine = "family" in thing && thing.family === "line";
  return isLine ? `Drag to draw the ${thing.name}. Esc ends.` : "Click to place it, R to turn it. Esc ends.";
}

function State() {
  const { landed, problem, graphics } = viewStatus.value;
  if (link.value === "reconnecting") {
    return (
      <p class="banner card warning" role="alert">
        <Icon name="warning" />
        Connection lost. Reconnecting…
        <Button onClick={() => view.live.retry()}>Try now</Button>
      </p>
    );
  }
  if (graphics !== "ok" || (landed && !problem)) return null;
  return (
    <p class="banner card" role="status">
      <Spinner />
      {problem ? `Some land did not load, and is being tried again. ${problem}` : "Loading the landscape…"}
    </p>
  );
}

function AfterPlay() {
  if (!hasPlayed.value || inPlay.value || running.value || !mayEdit.value) return null;
  return (
    <div class="banner card">
      Creatures stay where play left them.
      <Button look="primary" onClick={resetCreatures}>
        Put them back
      </Button>
      <Button onClick={() => (hasPlayed.value = false)}>Keep</Button>
    </div>
  );
}

export function Banners() {
  const [past, advice] = [pastVersion.value, hint()];
  return (
    <div class="banners">
      <State />
      <AfterPlay />
      {past !== null && (
        <div class="banner card warning">
          <Icon name="history" />
          Version {past} of {newestVersion.value}
          <ForkButton version={past} />
          <Button look="primary" onClick={() => showVersion(null)}>
            Back to the present
          </Button>
        </div>
      )}
      <div class="news" aria-live="polite">
        {advice && <p class="banner card">{advice}</p>}
        {notices.value.map(({ key, who, text, failure }) => (
          <p key={key} class={failure ? "banner card failure" : "banner card"}>
            {who && <b>{who}</b>}
            <span class="clamped">{text}</span>
          </p>
        ))}
      </div>
    </div>
  );
}
