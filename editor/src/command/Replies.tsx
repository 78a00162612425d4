/** The last exchange with what can be done about it, and on request the whole conversation. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  acceptPreview,
  answer,
  busy,
  closeLatest,
  type Exchange,
  exchanges,
  latest,
  options,
  preview,
} from "../state/conversation";
import { view } from "../state/view";
import { Button, IconButton } from "../ui/buttons";
import { Failure, Waiting } from "../ui/feedback";
import { Icon } from "../ui/Icon";

const ICONS = {
  applied: "check",
  preview: "eye",
  answered: "speech",
  needs_clarification: "help",
  refused: "warning",
} as const;

function Reply({ exchange: { said, outcome, failure } }: { exchange: Exchange }) {
  return (
    <div class="exchange">
      {said && <p class="said">{said}</p>}
      <Failure text={failure} />
      {!outcome && !failure && <Waiting>Working…</Waiting>}
      {outcome && (
        <p class={`reply ${outcome.status}`}>
          <Icon name={ICONS[outcome.status]} />
          <span>{outcome.message}</span>
        </p>
      )}
    </div>
  );
}

/** The pressed button is about to go, and the keyboard must not be lost with it. */
function thenCommand(act: () => unknown): () => void {
  return () => {
    act();
    document.getElementById("command")?.focus();
  };
}

function Actions({ exchange: { far, retry, outcome } }: { exchange: Exchange }) {
  return (
    <div class="actions">
      {options.value.map((option, index) => (
        <Button key={option.id ?? option.label} onClick={thenCommand(() => answer(option))}>
          {option.at && (
            <b class="number" aria-hidden="true">
              {index + 1}
            </b>
          )}
          {option.label}
        </Button>
      ))}
      {preview.value && (
        <>
          <Button look="primary" icon="check" title="Ctrl+Enter" onClick={thenCommand(acceptPreview)}>
            Accept
          </Button>
          <Button title="Esc" onClick={thenCommand(closeLatest)}>
            Drop
          </Button>
        </>
      )}
      {outcome?.status === "preview" && !preview.value && (
        <p class="muted">The world has changed since, so this preview has lapsed.</p>
      )}
      {far && (
        <Button icon="target" onClick={() => view.flyTo(far.at, far.radius)}>
          Fly there
        </Button>
      )}
      {retry && <Button onClick={thenCommand(retry)}>Try again</Button>}
    </div>
  );
}

export function Replies() {
  const [whole, setWhole] = useState(false);
  const log = useRef<HTMLDivElement>(null);
  const last = latest.value?.closed ? undefined : latest.value;
  const shown = last ? (whole ? exchanges.value : [last]) : [];
  useLayoutEffect(() => log.current?.scrollTo(0, whole ? log.current.scrollHeight : 0), [whole, last]);
  return (
    <div class={last ? "replies" : "replies empty"}>
      <div ref={log} role="log" aria-label="Replies" aria-busy={busy.value}>
        {shown.map((exchange) => (
          <Reply key={exchange.key} exchange={exchange} />
        ))}
      </div>
      {last && (
        <>
          <div class="row">
            {exchanges.value.length > 1 && (
              <IconButton
                icon={whole ? "down" : "up"}
                label="Earlier replies"
                aria-expanded={whole}
                onClick={() => setWhole(!whole)}
              />
            )}
            <IconButton icon="close" label="Dismiss" disabled={busy.value} onClick={thenCommand(closeLatest)} />
          </div>
          <Actions exchange={last} />
        </>
      )}
    </div>
  );
}
