/** The inspector's fields. Each sends one typed edit when it is left or Enter is pressed. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Attributes, Outcome, WorldObject } from "../api/types";
import { kindOf } from "../state/catalogue";
import { updateSelection } from "../state/editing";
import { IconButton } from "../ui/buttons";
import { Field, Form } from "../ui/fields";
import { Fold } from "../ui/frames";
import { shown, title } from "../wording";

const SIZES = ["width", "length", "height", "depth"] as const;
const WITH_A_FIELD = [...SIZES, "heading", "color", "material", "species", "health"];
const SUGGESTIONS = {
  color: "red orange yellow green blue purple white grey black brown",
  material: "wood stone brick metal glass gold marble sandstone cobblestone dirt gravel thatch",
  species: "oak pine birch palm willow maple spruce cherry acacia cactus",
};

interface PropertyProps {
  label: string;
  value: unknown;
  /** What holds while the field is empty. */
  usual?: string | number | null;
  unit?: string;
  numeric?: boolean;
  list?: string;
  /** The update's fields for a typed value; null for an emptied field. */
  fields: (value: string | number | null) => object | null;
}

function Property({ label, value, usual, numeric, fields, ...native }: PropertyProps) {
  const text = value == null ? "" : shown(value);
  const holder = useRef<HTMLDivElement>(null);
  const field = useRef({ text, isTyping: false }).current;
  field.text = text;
  function reset(): void {
    const input = holder.current?.querySelector("input");
    if (input && !field.isTyping) input.value = field.text;
  }
  // Not a controlled field, so that a late answer or a colleague's edit does not wipe what is being typed.
  useLayoutEffect(reset, [text]);
  async function commit({ value: typed }: HTMLInputElement): Promise<void> {
    field.isTyping = false;
    const update = fields(typed === "" ? null : numeric ? Number(typed) : typed);
    const outcome: Outcome | null = update && (await updateSelection(update));
    if (outcome?.status !== "applied") reset();
  }
  return (
    <div ref={holder}>
      <Field
        {...native}
        {...(numeric ? { type: "number", step: "any" } : { type: "text" })}
        label={label}
        placeholder={usual ? String(usual) : undefined}
        onInput={() => (field.isTyping = true)}
        onBlur={() => (field.isTyping = false)}
        onChange={(event) => commit(event.currentTarget)}
      />
    </div>
  );
}

function attribute(name: string) {
  return (value: unknown) => ({ attributes: { [name]: value } });
}

export function Placement({ object: { name, at, path, attributes } }: { object: WorldObject }) {
  return (
    <>
      <Property label="Name" value={name} fields={(name) => ({ name })} />
      <div class="grid">
        <Property
          numeric
          label="East"
          unit="m"
          value={at[0]}
          fields={(x) => (x === null ? null : { at: [x, at[1]] })}
        />
        <Property
          numeric
          label="North"
          unit="m"
          value={at[1]}
          fields={(y) => (y === null ? null : { at: [at[0], y] })}
        />
        {!path && (
          <Property
            numeric
            label="Heading"
            unit="°"
            value={attributes.heading}
            usual="0"
            fields={attribute("heading")}
          />
        )}
      </div>
    </>
  );
}

export function Sizes({ object: { kind: name, radius, path, attributes } }: { object: WorldObject }) {
  const kind = kindOf(name);
  const sizes = SIZES.filter((size) => (kind?.[size] || attributes[size]) && !(path && size === "length"));
  return (
    <div class="grid">
      {radius !== null && (
        <Property
          numeric
          label="Radius"
          unit="m"
          value={radius}
          fields={(radius) => (radius === null ? null : { radius })}
        />
      )}
      {sizes.map((size) => (
        <Property
          key={size}
          numeric
          label={title(size)}
          unit="m"
          value={attributes[size]}
          usual={kind?.[size]}
          fields={attribute(size)}
        />
      ))}
      {kind?.family === "creature" && (
        <Property numeric label="Health" value={attributes.health} usual={100} fields={attribute("health")} />
      )}
    </div>
  );
}

export function Looks({ objects }: { objects: readonly WorldObject[] }) {
  const kinds = objects.map(({ kind }) => kindOf(kind));
  const looks = [
    ["color", "Colour", true],
    ["material", "Material", kinds.some((kind) => kind?.material)],
    ["species", "Species", objects.some(({ kind }) => kind === "tree" || kind === "forest")],
  ] as const;
  function shared(name: string): unknown {
    const values = new Set(objects.map(({ attributes }) => attributes[name]));
    return values.size === 1 ? [...values][0] : null;
  }
  return (
    <div class="grid wide">
      {looks.map(
        ([name, label, applies]) =>
          applies && (
            <div key={name}>
              <Property
                label={label}
                list={`${name}-choices`}
                value={shared(name)}
                usual={name === "material" ? kinds[0]?.material : "as it comes"}
                fields={attribute(name)}
              />
              <datalist id={`${name}-choices`}>
                {SUGGESTIONS[name].split(" ").map((word) => (
                  <option key={word} value={word} />
                ))}
              </datalist>
            </div>
          ),
      )}
    </div>
  );
}

/** "12" is a number and "true" a flag, as a game engine will want them. */
function typedValue(text: string): Attributes[string] {
  if (text === "true" || text === "false") return text === "true";
  return String(Number(text)) === text ? Number(text) : text;
}

export function OwnProperties({ object: { attributes } }: { object: WorldObject }) {
  const others = Object.entries(attributes).filter(([name]) => !WITH_A_FIELD.includes(name));
  async function add({ name = "", value = "" }, form: HTMLFormElement) {
    const given = name === "tags" ? value.split(/\s*,\s*/) : typedValue(value);
    if ((await updateSelection(attribute(name)(given)))?.status === "applied") form.reset();
  }
  return (
    <Fold title={others.length ? `Properties (${others.length})` : "Properties"}>
      <ul class="rows">
        {others.map(([name, value]) => (
          <li key={name}>
            <span class="muted">{name}</span>
            <span class="grow clamped">{shown(value)}</span>
            <IconButton
              icon="close"
              label={`Remove the property ${name}`}
              onClick={() => updateSelection(attribute(name)(null))}
            />
          </li>
        ))}
      </ul>
      <Form inline action="Set" onSubmit={add}>
        <Field label="Property" name="name" required />
        <Field label="Value" name="value" required />
      </Form>
    </Fold>
  );
}
