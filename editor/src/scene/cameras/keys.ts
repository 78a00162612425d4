/** By their place on the keyboard, so that other layouts keep the shape of WASD. */
const BINDINGS = {
  KeyW: "forward",
  ArrowUp: "forward",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  ArrowLeft: "left",
  KeyD: "right",
  ArrowRight: "right",
  KeyQ: "turnLeft",
  KeyE: "turnRight",
  PageUp: "lookUp",
  PageDown: "lookDown",
  Equal: "closer",
  NumpadAdd: "closer",
  Minus: "farther",
  NumpadSubtract: "farther",
  Space: "jump",
  KeyF: "shoot",
  KeyR: "rotate",
  Enter: "click",
} as const;

export type Control = (typeof BINDINGS)[keyof typeof BINDINGS];

/** A tap counts for this long, also when it falls between two frames. */
const SHORTEST_PRESS_MS = 90;
const LONGEST_STEP_S = 0.5;

/** The keys that the view answers to, while no control of the page has the focus. */
export class Keys {
  isHurrying = false;
  private readonly presses = new Map<Control, { countedTo: number; since: number; until: number }>();

  /** `changed` is told of each press, with its control, and of each release. */
  constructor(canvas: HTMLCanvasElement, changed: (pressed: Control | null) => void) {
    const controlOf = (event: KeyboardEvent): Control | undefined => BINDINGS[event.code as keyof typeof BINDINGS];
    addEventListener("keydown", (event) => {
      this.isHurrying = event.shiftKey;
      const control = controlOf(event);
      const isOurs = event.target === canvas || event.target === document.body;
      if (!control || !isOurs || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      event.preventDefault();
      if (event.repeat && this.isDown(control)) return;
      const now = performance.now();
      this.presses.set(control, { countedTo: now, since: now, until: Infinity });
      changed(control);
    });
    const release = (controls: (Control | undefined)[]) => {
      for (const control of controls) {
        const press = control && this.presses.get(control);
        if (press?.until === Infinity) press.until = Math.max(performance.now(), press.since + SHORTEST_PRESS_MS);
      }
      changed(null);
    };
    addEventListener("keyup", (event) => {
      this.isHurrying = event.shiftKey;
      if (controlOf(event)) release([controlOf(event)]);
    });
    addEventListener("blur", () => release([...this.presses.keys()]));
  }

  get isActive(): boolean {
    return this.presses.size > 0;
  }

  isDown(control: Control): boolean {
    return this.presses.get(control)?.until === Infinity;
  }

  /** Returns how many more seconds one control has been held than its opposite, since the last call. */
  take(now: number): (control: Control, opposite?: Control) => number {
    const held = new Map<Control | undefined, number>();
    for (const [control, press] of this.presses) {
      const end = Math.min(now, press.until);
      held.set(control, Math.min(LONGEST_STEP_S, Math.max(0, end - press.countedTo) / 1000));
      press.countedTo = end;
      if (press.until <= now) this.presses.delete(control);
    }
    return (control, opposite) => (held.get(control) ?? 0) - (held.get(opposite) ?? 0);
  }
}
