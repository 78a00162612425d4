/** The page's shortcuts. The view has the keys that move the camera. */
import { focusCommand } from "../command/CommandBar";
import { focusSearch } from "../map/Search";
import { acceptPreview, closeLatest, options, preview, redo, undo } from "../state/conversation";
import { duplicateSelection, removeSelection } from "../state/editing";
import { openDialog, openPanel } from "../state/layout";
import { inPlay, stopPlay } from "../state/playing";
import { here, select, selectedIds, sketch } from "../state/pointing";
import { toolName } from "../state/tools";
import { cameraMode, view } from "../state/view";
import { mayEdit, pastVersion, showVersion, worldId } from "../state/world";
import { TOOLS } from "../tools/ToolRail";

const CAMERA_KEYS = /^Key[WASDQER]$/;
const FIELDS = "select, textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";
const TYPING_PAUSE_MS = 700;

/** The camera's letters that were just tapped, in case they turn out to begin a sentence: "add a t…". */
let tapped = { letters: "", at: 0 };

/** Takes back one layer: the newest thing that Esc could mean. */
function stepBack(): void {
  if (preview.value || options.value.length) closeLatest();
  else if (inPlay.value) stopPlay();
  else if (toolName.value !== "select") toolName.value = "select";
  else if (sketch.value) sketch.value = null;
  else if (selectedIds.value.length) select([]);
  else if (cameraMode.value !== "orbit") view.setMode("orbit");
  else if (pastVersion.value !== null) showVersion(null);
  else if (openPanel.value) openPanel.value = null;
  else here.value = null;
}

function withControl(key: string, shift: boolean): (() => unknown) | undefined {
  if (!mayEdit.value) return undefined;
  return { z: shift ? redo : undo, y: redo, d: duplicateSelection, enter: acceptPreview }[key.toLowerCase()];
}

function alone(key: string): (() => unknown) | undefined {
  const tool = TOOLS[Number(key) - 1];
  if (tool && (mayEdit.value || !tool.edits) && !inPlay.value) return () => (toolName.value = tool.name);
  if (key === "Delete" || key === "Backspace") return removeSelection;
  return { "/": () => focusCommand(), "?": () => (openDialog.value = "help") }[key];
}

function justTapped({ timeStamp }: KeyboardEvent): string {
  return timeStamp - tapped.at < TYPING_PAUSE_MS ? tapped.letters : "";
}

/** Whoever points and then just types is writing a command. */
function beginsCommand(event: KeyboardEvent): boolean {
  const { key, code, repeat, timeStamp } = event;
  const earlier = justTapped(event);
  const isCameras = CAMERA_KEYS.test(code);
  tapped = { letters: isCameras && !repeat ? earlier + key : "", at: timeStamp };
  const isWriting = key === " " ? earlier !== "" : /^\p{L}$/u.test(key) && !isCameras;
  if (!isWriting || !mayEdit.value || inPlay.value || cameraMode.value !== "orbit") return false;
  focusCommand(earlier + key);
  return true;
}

function onKey(event: KeyboardEvent): void {
  if (event.altKey || !worldId.value || openDialog.value) return;
  const target = event.target as HTMLInputElement;
  const isField = target.matches(FIELDS);
  const isEmptyCommand = target.id === "command" && target.value === "";
  let action: (() => unknown) | undefined;
  if (event.key === "Escape") {
    if (isField) view.focus();
    if (!isField || isEmptyCommand) stepBack();
  } else if (event.ctrlKey || event.metaKey) {
    action = event.key === "k" ? focusSearch : undefined;
    if (!isField || isEmptyCommand) action ??= withControl(event.key, event.shiftKey);
  } else if (isEmptyCommand) {
    // Not when the key is still held from clearing the text.
    action = event.key === "Delete" && !event.repeat ? removeSelection : undefined;
  } else if (!isField && event.key === "Backspace" && justTapped(event)) {
    tapped = { letters: tapped.letters.slice(0, -1), at: event.timeStamp };
  } else if (!isField) {
    action = alone(event.key);
    if (!action && beginsCommand(event)) event.preventDefault();
  }
  if (action) event.preventDefault();
  action?.();
}

export function listenForKeys(): void {
  addEventListener("keydown", onKey, { capture: true }); // before the view, which leaves alone what we have taken
}
