import { useState } from "preact/hooks";
import { list, post, remove, upload } from "../api/http";
import type { World } from "../api/types";
import { openWorld } from "../state/opening";
import { mayMakeWorlds } from "../state/session";
import { worldId } from "../state/world";
import { Button, IconButton } from "../ui/buttons";
import { Failure, Pending } from "../ui/feedback";
import { Check, chosenFile, Field, Form, numberOr, type Values } from "../ui/fields";
import { Dialog, Fold, Section } from "../ui/frames";
import { useAction, useLoaded } from "../ui/requests";
import { counted, moment } from "../wording";

const FILTER_ABOVE = 8;
const MOST_LISTED = 100;
const NAME_FROM_SENTENCE = 40;

interface RowProps {
  world: World;
  parent?: World;
  onOpen: () => void;
  onDeleted: () => void;
}

function Row({ world, parent, onOpen, onDeleted }: RowProps) {
  const [asking, setAsking] = useState(false);
  const deletion = useAction();
  if (asking) {
    return (
      <li class="asking">
        <span class="grow">Delete “{world.name}” for everyone?</span>
        <Button look="danger" onClick={() => deletion.run(() => remove(`v1/worlds/${world.id}`).then(onDeleted))}>
          Delete
        </Button>
        <Button onClick={() => setAsking(false)}>Keep</Button>
        <Failure text={deletion.failure} />
      </li>
    );
  }
  const origin = parent ? `fork of ${parent.name}` : world.preset === "blank" ? "flat" : `seed ${world.seed}`;
  return (
    <li>
      <button type="button" class="entry" aria-current={world.id === worldId.value} onClick={onOpen}>
        <span class="grow">
          <b class="subject">{world.name}</b>{" "}
          <small>{[counted(world.version, "change"), origin, moment(world.created_at)].join(" · ")}</small>
        </span>
      </button>
      {world.role === "owner" && (
        <IconButton icon="trash" label={`Delete ${world.name}`} onClick={() => setAsking(true)} />
      )}
    </li>
  );
}

function NewWorld({ onMade }: { onMade: (world: World) => void }) {
  function create({ name, prompt, seed, blank }: Values) {
    const called = name ?? (prompt ? [...prompt].slice(0, NAME_FROM_SENTENCE).join("") : "New world");
    return post<World>("v1/worlds", { name: called, prompt, seed: numberOr(seed), preset: blank && "blank" }).then(
      onMade,
    );
  }
  return (
    <Section title="New world">
      <Form action="Create world" doing="Creating…" onSubmit={create}>
        <Field label="Name" name="name" placeholder="New world" maxLength={200} />
        <Field
          label="Describe it in a sentence"
          name="prompt"
          placeholder="cold, mountainous and wild"
          maxLength={2000}
        />
        <Field
          label="Seed"
          name="seed"
          placeholder="Random"
          pattern="\s*-?[0-9]{1,15}\s*"
          title="A whole number of up to 15 digits"
        />
        <Check label="Flat and empty" name="blank" />
      </Form>
      <Fold title="Open an archive">
        <Form
          action="Upload archive"
          doing="Uploading…"
          onSubmit={(_, form) => upload<World>("v1/archives", chosenFile(form)).then(onMade)}
        >
          <Field label="Archive file" name="file" type="file" required />
        </Form>
      </Fold>
    </Section>
  );
}

export function WorldsDialog({ onClose }: { onClose: () => void }) {
  const [deletions, setDeletions] = useState(0);
  const [filter, setFilter] = useState("");
  const loaded = useLoaded(() => list<World>("v1/worlds", { limit: 1000 }), [deletions]);
  const worlds = loaded.value?.toReversed() ?? [];
  const fitting = worlds.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  function open(world: World): void {
    onClose();
    if (world.id !== worldId.value) openWorld(world);
  }
  return (
    <Dialog title="Worlds" onClose={onClose}>
      <div class="columns">
        <Section title="Open">
          {worlds.length > FILTER_ABOVE && (
            <input
              type="search"
              aria-label="Filter the worlds"
              placeholder="Filter"
              onInput={(event) => setFilter(event.currentTarget.value)}
            />
          )}
          <Pending of={loaded} />
          {loaded.value && !fitting.length && <p class="muted">There is none.</p>}
          <ul class="rows scrolling">
            {fitting.slice(0, MOST_LISTED).map((world) => (
              <Row
                key={world.id}
                world={world}
                parent={worlds.find(({ id }) => id === world.parent)}
                onOpen={() => open(world)}
                onDeleted={() => setDeletions(deletions + 1)}
              />
            ))}
          </ul>
          {fitting.length > MOST_LISTED && (
            <p class="muted">Filter to find the {fitting.length - MOST_LISTED} older ones.</p>
          )}
        </Section>
        {mayMakeWorlds.value && <NewWorld onMade={open} />}
      </div>
    </Dialog>
  );
}
