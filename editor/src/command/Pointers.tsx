/** Says what "here" and "this" will mean to the next command. */
import { here, select, selection, sketch } from "../state/pointing";
import { IconButton } from "../ui/buttons";
import { Icon, type IconName } from "../ui/Icon";
import { counted, nameOf, position } from "../wording";

function Chip({
  icon,
  word,
  meaning,
  onClear,
}: {
  icon: IconName;
  word: string;
  meaning: string;
  onClear: () => void;
}) {
  return (
    <li>
      <Icon name={icon} />
      <b>{word}</b> <span>{meaning}</span>
      <IconButton icon="close" label={`Clear “${word}”`} onClick={onClear} />
    </li>
  );
}

export function Pointers() {
  const [point, drawn, [first, ...more]] = [here.value, sketch.value, selection.value];
  if (!point && !drawn && !first) return null;
  return (
    <ul class="pointers" aria-label="Pointed at">
      {drawn ? (
        <Chip
          icon={drawn.shape}
          word={drawn.shape === "stroke" ? "along this" : "in here"}
          meaning={`your ${drawn.shape}`}
          onClear={() => (sketch.value = null)}
        />
      ) : (
        point && <Chip icon="pin" word="here" meaning={position(point)} onClear={() => (here.value = null)} />
      )}
      {first && (
        <Chip
          icon="pointer"
          word={more.length ? "these" : "this"}
          meaning={more.length ? counted(more.length + 1, "object") : nameOf(first)}
          onClear={() => select([])}
        />
      )}
    </ul>
  );
}
