import { type ToolName, toolName } from "../state/tools";
import { mayEdit } from "../state/world";
import { Icon, type IconName } from "../ui/Icon";
import { title } from "../wording";

/** In the order of their digit keys. */
export const TOOLS: { name: ToolName; icon: IconName; hint: string; edits?: boolean }[] = [
  { name: "select", icon: "pointer", hint: "Point, select and move" },
  { name: "box", icon: "box", hint: "Select with a box" },
  { name: "stroke", icon: "stroke", hint: "Draw a line for “along this”", edits: true },
  { name: "outline", icon: "outline", hint: "Draw an area for “in here”", edits: true },
  { name: "place", icon: "place", hint: "Palette of kinds and prefabs", edits: true },
  { name: "brush", icon: "brush", hint: "Shape and paint the terrain", edits: true },
];

export function ToolRail() {
  return (
    <nav class="rail card" aria-label="Tools">
      {TOOLS.map(({ name, icon, hint, edits }, index) => (
        <button
          key={name}
          type="button"
          title={`${hint} (${index + 1})`}
          aria-pressed={toolName.value === name}
          aria-keyshortcuts={String(index + 1)}
          disabled={edits && !mayEdit.value}
          onClick={() => (toolName.value = toolName.value === name ? "select" : name)}
        >
          <Icon name={icon} />
          <span>{title(name)}</span>
        </button>
      ))}
    </nav>
  );
}
