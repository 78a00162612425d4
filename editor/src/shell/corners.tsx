/** The two bottom corners: how the camera moves, and where the pointer is. */
import { inPlay, run } from "../state/playing";
import { cameraMode, hovered, pose, running, view, viewStatus } from "../state/view";
import { mayEdit } from "../state/world";
import { Choices, IconButton } from "../ui/buttons";
import { Spinner } from "../ui/feedback";
import { position, title } from "../wording";

const MODES = { orbit: "Orbit", fly: "Fly", walk: "Walk" };

function Compass() {
  return (
    <span class="compass" style={{ "--heading": `${Math.round(pose.value.heading)}deg` }}>
      <IconButton icon="north" label="Face north" onClick={() => view.setPose({ heading: 0 })} />
    </span>
  );
}

export function CameraBar() {
  if (inPlay.value) return null;
  function choose(mode: keyof typeof MODES) {
    view.setMode(mode);
    cameraMode.value = mode;
    view.focus();
  }
  return (
    <div class="camera-bar cluster card">
      <Compass />
      <Choices label="Camera" choices={MODES} value={cameraMode.value} onChoose={choose} />
    </div>
  );
}

function Whereabouts() {
  const over = hovered.value;
  const place = position(over?.at ?? [pose.value.x, pose.value.y]);
  return (
    <span class="whereabouts" title="Metres east and north, and the height">
      {[over?.kind && title(over.kind), place, over && `${Math.round(over.height)} m`].filter(Boolean).join(" · ")}
    </span>
  );
}

export function Readout() {
  return (
    <div class="readout cluster card">
      {viewStatus.value.pending > 0 && <Spinner />}
      <Whereabouts />
      {mayEdit.value && (
        <IconButton
          icon={running.value ? "pause" : "clock"}
          label={running.value ? "Pause time" : "Run time"}
          hint={running.value ? "Pause time" : "Run time, so that creatures move"}
          onClick={() => run(!running.value)}
        />
      )}
    </div>
  );
}
