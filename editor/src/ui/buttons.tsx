import type { ComponentChildren, ComponentProps } from "preact";
import { Icon, type IconName } from "./Icon";

type Native = Omit<ComponentProps<"button">, "class" | "children">;

interface ButtonProps extends Native {
  icon?: IconName;
  look?: "plain" | "primary" | "quiet" | "danger";
  children: ComponentChildren;
}

export function Button({ icon, look = "plain", children, ...native }: ButtonProps) {
  return (
    <button type="button" class={`button ${look}`} {...native}>
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </button>
  );
}

interface IconButtonProps extends Native {
  icon: IconName;
  label: string;
  /** The tooltip, where it says more than the label. */
  hint?: string;
}

export function IconButton({ icon, label, hint, ...native }: IconButtonProps) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={hint ?? label} {...native}>
      <Icon name={icon} />
    </button>
  );
}

interface ChoicesProps<Value extends string> {
  label: string;
  choices: Record<Value, string>;
  value: Value;
  onChoose: (value: Value) => void;
}

/** A row of buttons of which one is pressed. */
export function Choices<Value extends string>({ label, choices, value, onChoose }: ChoicesProps<Value>) {
  return (
    <fieldset class="choices" aria-label={label}>
      {(Object.keys(choices) as Value[]).map((each) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => onChoose(each)}>
          {choices[each]}
        </button>
      ))}
    </fieldset>
  );
}
