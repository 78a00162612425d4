import { brush, toolName } from "../state/tools";
import { Choices } from "../ui/buttons";
import { Select, Slider } from "../ui/fields";
import { Panel } from "../ui/frames";
import { title } from "../wording";

const MODES = { raise: "Raise", lower: "Lower", level: "Level", paint: "Paint" };
const BIOMES = "beach grassland forest desert swamp snow rock farmland savanna taiga tundra jungle".split(" ");

export function BrushOptions() {
  const { mode, radius, strength, biome } = brush.value;
  const set = (news: Partial<typeof brush.value>) => (brush.value = { ...brush.value, ...news });
  return (
    <Panel title="Terrain brush" onClose={() => (toolName.value = "select")}>
      <Choices label="Brush mode" choices={MODES} value={mode} onChoose={(mode) => set({ mode })} />
      <Slider
        label="Radius"
        range={[2, 100]}
        value={radius}
        text={`${radius} m`}
        onSlide={(radius) => set({ radius })}
      />
      {(mode === "raise" || mode === "lower") && (
        <Slider
          label="Strength"
          range={[0.5, 20]}
          step={0.5}
          value={strength}
          text={`${strength} m`}
          onSlide={(strength) => set({ strength })}
        />
      )}
      {mode === "level" && <p class="muted">Levels to the height where the drag starts.</p>}
      {mode === "paint" && (
        <Select
          label="Ground"
          choices={BIOMES.map((each) => [each, title(each)])}
          value={biome}
          onChoose={(biome) => set({ biome })}
        />
      )}
    </Panel>
  );
}
