import { signal, useSignalEffect } from "@preact/signals";
import { createRef } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { options, say } from "../state/conversation";
import { kept } from "../state/kept";
import { here, selectedIds, sketch } from "../state/pointing";
import { drawings } from "../state/tools";
import { isViewer, mayEdit } from "../state/world";
import { Button, IconButton } from "../ui/buttons";
import { Examples } from "./Examples";
import { ModelState } from "./ModelState";
import { Pointers } from "./Pointers";
import { Replies } from "./Replies";

const MOST_REMEMBERED = 100;
const MOST_CHARACTERS = 2000;

const input = createRef<HTMLInputElement>();
const draft = signal("");
const earlier = kept<string[]>("commands", []);

/** Gives the command bar the keyboard, and adds to what it holds. */
export function focusCommand(typed = ""): void {
  if (!input.current) return;
  input.current.value = draft.value += typed;
  input.current.focus();
}

async function send(text: string, dryRun = false): Promise<void> {
  focusCommand();
  if (!text) return;
  earlier.value = [...earlier.value.filter((each) => each !== text), text].slice(-MOST_REMEMBERED);
  if (draft.value.trim() === text) draft.value = "";
  const outcome = await say(text, dryRun);
  if (!outcome) draft.value ||= text;
}

function invitation(): string {
  if (isViewer.value) return "You can look around this world, but not change it";
  if (!mayEdit.value) return "The past can’t be changed";
  if (options.value.length) return "Pick one, or say something else";
  if (sketch.value) return sketch.value.shape === "stroke" ? "Say what goes along it" : "Say what goes in it";
  if (selectedIds.value.length) return "Say what to change or build";
  return here.value ? "Say what to build here" : "Click a spot, then say what to build or change";
}

function Prompt() {
  const recalled = useRef({ back: 0, unsent: "" });
  useLayoutEffect(() => focusCommand(), []);
  useSignalEffect(() => void (drawings.value && input.current?.focus()));

  function submit(dryRun: boolean): void {
    recalled.current.back = 0;
    send(draft.value.trim(), dryRun);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.isComposing || !(step || (event.key === "Enter" && event.shiftKey))) return;
    event.preventDefault();
    if (step) recall(step);
    else submit(true);
  }

  function recall(step: number): void {
    const { back, unsent } = recalled.current;
    const next = Math.max(0, Math.min(earlier.value.length, back + step));
    recalled.current = { back: next, unsent: back ? unsent : draft.value };
    draft.value = next ? (earlier.value.at(-next) ?? "") : recalled.current.unsent;
  }

  const disabled = !mayEdit.value;
  return (
    <form
      class="prompt"
      onSubmit={(event) => {
        event.preventDefault();
        submit(false);
      }}
    >
      <input
        ref={input}
        id="command"
        type="text"
        aria-label="Command"
        placeholder={invitation()}
        autocomplete="off"
        maxLength={MOST_CHARACTERS}
        disabled={disabled}
        value={draft.value}
        onInput={(event) => (draft.value = event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <Button look="quiet" title="See it first (Shift+Enter)" disabled={disabled} onClick={() => submit(true)}>
        Preview
      </Button>
      <IconButton type="submit" icon="send" label="Send" hint="Send (Enter)" disabled={disabled} />
    </form>
  );
}

export function CommandBar() {
  return (
    <main class="command-bar">
      {mayEdit.value && <Examples onChoose={send} />}
      <div class="card">
        <Replies />
        {!isViewer.value && <ModelState />}
        <Pointers />
        <Prompt />
      </div>
    </main>
  );
}
