import { Dialog, Section } from "../ui/frames";

const HELP: Record<string, [keys: string, does: string][]> = {
  "Point and tell": [
    ["Click", "Set “here”, and select “this”"],
    ["Shift + click", "Add to the selection"],
    ["Shift + drag", "Select with a box"],
    ["Enter", "In the view, click its middle"],
    ["/", "Write a command, or just start typing"],
    ["↑ ↓", "Earlier commands"],
    ["Shift + Enter", "Preview the command"],
    ["Ctrl + Enter", "Accept the preview"],
  ],
  "Look around": [
    ["Drag", "Pan"],
    ["Right drag", "Turn and tilt"],
    ["Wheel, + −", "Zoom"],
    ["W A S D", "Move; the arrows do too"],
    ["Q E", "Turn"],
    ["Ctrl + K", "Search by name"],
  ],
  Edit: [
    ["1 to 6", "Choose a tool"],
    ["Drag the selection", "Move it; its ring turns it"],
    ["Ctrl + Z, Ctrl + Y", "Undo, redo"],
    ["Ctrl + D", "Duplicate"],
    ["Delete", "Delete the selection"],
    ["Esc", "Drop, deselect or go back"],
  ],
  "Things to say": [
    ["Build", "a stone bridge here"],
    ["Change", "make it taller and paint it red"],
    ["Draw, then", "a wall along this; a forest in here"],
    ["Order", "the guard patrols around the well"],
    ["Plan", "a fishing village 12 km east"],
    ["Ask", "how far is the nearest village?"],
  ],
};

export function HelpDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Help" onClose={onClose}>
      <div class="columns">
        {Object.entries(HELP).map(([heading, rows]) => (
          <Section key={heading} title={heading}>
            <dl class="facts">
              {rows.map(([keys, does]) => (
                <div key={keys}>
                  <dt>{keys}</dt>
                  <dd>{does}</dd>
                </div>
              ))}
            </dl>
          </Section>
        ))}
      </div>
      <p class="muted">
        Every change is saved as it is made. Programs can do all of this through the{" "}
        <a href="docs" target="_blank" rel="noreferrer">
          REST API
        </a>
        .
      </p>
    </Dialog>
  );
}
