/** A merge or a revert. Where both sides changed one thing, nothing happens until a side is chosen for each. */
import { useEffect, useRef, useState } from "preact/hooks";
import { write } from "../state/conversation";
import { view } from "../state/view";
import { showVersion } from "../state/world";
import { Button, IconButton } from "../ui/buttons";
import { reveal } from "../ui/feedback";
import { Form } from "../ui/fields";
import type { Conflict, Merged, Side } from "./shapes";

interface SettlingProps {
  action: string;
  suffix: string;
  body: object;
  /** The words for taking the other side's value. */
  theirs: string;
}

function Clash({ conflict: { key, message, at }, theirs }: { conflict: Conflict; theirs: string }) {
  const sides: [Side, string][] = [
    ["ours", "Keep it as it is"],
    ["theirs", theirs],
  ];
  return (
    <fieldset class="conflict" aria-label={message}>
      <div class="row">
        <p class="grow">{message}</p>
        {at && <IconButton icon="target" label="Fly to the conflict" onClick={() => view.flyTo(at)} />}
      </div>
      {sides.map(([side, words]) => (
        <label key={side} class="check">
          <input type="radio" name={key} value={side} required />
          {words}
        </label>
      ))}
    </fieldset>
  );
}

export function Settling({ action, suffix, body, theirs }: SettlingProps) {
  const [conflicts, setConflicts] = useState<Conflict[]>([]);
  const listed = useRef<HTMLDivElement>(null);
  useEffect(() => {
    listed.current?.querySelector("input")?.focus({ preventScroll: true });
    reveal(listed.current?.closest("form") ?? null);
  }, [conflicts]);
  async function submit(resolutions: object) {
    const outcome: Merged | null = await write(suffix, { ...body, resolutions });
    setConflicts(outcome?.status === "needs_clarification" ? (outcome.conflicts ?? []) : []);
    if (outcome?.status === "applied") showVersion(null);
  }
  function chooseAll(form: HTMLFormElement | null, side: Side): void {
    for (const radio of form?.querySelectorAll<HTMLInputElement>(`[value=${side}]`) ?? []) radio.checked = true;
  }
  return (
    <Form action={conflicts.length ? "Apply these choices" : action} modest={!conflicts.length} onSubmit={submit}>
      {conflicts.length > 2 && (
        <div class="actions">
          <Button onClick={({ currentTarget }) => chooseAll(currentTarget.form, "ours")}>Keep all</Button>
          <Button onClick={({ currentTarget }) => chooseAll(currentTarget.form, "theirs")}>{theirs}, for all</Button>
        </div>
      )}
      {conflicts.length > 0 && (
        <div ref={listed} class="section">
          {conflicts.map((conflict) => (
            <Clash key={conflict.key} conflict={conflict} theirs={theirs} />
          ))}
        </div>
      )}
    </Form>
  );
}
