import type { ComponentChildren, ComponentProps } from "preact";
import { useId } from "preact/hooks";
import { Button } from "./buttons";
import { Failure } from "./feedback";
import { useAction } from "./requests";

type FieldProps = ComponentProps<"input"> & { label: string; unit?: string };

export function Field({ label, unit, ...native }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} autocomplete="off" {...(native as ComponentProps<"input">)} />
      {unit && <span class="unit">{unit}</span>}
    </div>
  );
}

type SelectProps = Omit<ComponentProps<"select">, "onChange"> & {
  label: string;
  /** Values with their words. */
  choices: readonly (readonly [string, string])[];
  onChoose?: (value: string) => void;
};

export function Select({ label, choices, onChoose, ...native }: SelectProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} onChange={(event) => onChoose?.(event.currentTarget.value)} {...(native as object)}>
        {choices.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}

interface SliderProps {
  label: string;
  range: readonly [number, number];
  step?: number;
  value: number;
  /** The value in words. */
  text: string;
  onSlide: (value: number) => void;
}

export function Slider({ label, range: [min, max], step, value, text, onSlide }: SliderProps) {
  const id = useId();
  return (
    <div class="field slider">
      <label for={id}>{label}</label>
      <span aria-hidden="true">{text}</span>
      <input
        id={id}
        type="range"
        {...{ min, max, step, value }}
        aria-valuetext={text}
        onInput={(event) => onSlide(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

interface CheckProps {
  label: string;
  name?: string;
  checked?: boolean;
  defaultChecked?: boolean;
  onToggle?: (checked: boolean) => void;
}

export function Check({ label, onToggle, ...native }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" {...native} onChange={(event) => onToggle?.(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** A form's fields by name; those left empty are undefined. */
export type Values = Record<string, string | undefined>;

interface FormProps {
  action: string;
  /** The button's words while the request is under way. */
  doing?: string;
  onSubmit: (values: Values, form: HTMLFormElement) => Promise<unknown>;
  /** One field with its button beside it. */
  inline?: boolean;
  /** Its button is one among others. */
  modest?: boolean;
  children?: ComponentChildren;
}

/** Sends once at a time, and keeps what was typed when the server refuses it. */
export function Form({ action, doing, onSubmit, inline, modest, children }: FormProps) {
  const request = useAction();
  return (
    <form
      class={inline ? "form inline" : "form"}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const given = [...new FormData(form)].map(([name, value]) => [name, String(value).trim() || undefined]);
        request.run(() => onSubmit(Object.fromEntries(given), form));
      }}
    >
      {children}
      <Button type="submit" look={inline || modest ? "plain" : "primary"} aria-disabled={request.busy}>
        {request.busy && doing ? doing : action}
      </Button>
      <Failure text={request.failure} />
    </form>
  );
}

export function numberOr(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

/** Null for a field in a fold that was never opened. */
export function fileOf(form: HTMLFormElement, name: string): File | null {
  return new FormData(form).get(name) as File | null;
}

/** Of a form whose required field is called "file". */
export function chosenFile(form: HTMLFormElement): File {
  return fileOf(form, "file") as File;
}
