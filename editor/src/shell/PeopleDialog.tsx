/** Who is in the world, the name that they see, and who may come in. */
import { useState } from "preact/hooks";
import { list, put, remove } from "../api/http";
import type { Role } from "../api/types";
import type { Colleague } from "../live/api";
import { openDialog } from "../state/layout";
import { chosenName, displayName, session, signOut } from "../state/session";
import { colleagues, view } from "../state/view";
import { route, world } from "../state/world";
import { Button, IconButton } from "../ui/buttons";
import { Failure, Pending } from "../ui/feedback";
import { Field, Form, Select } from "../ui/fields";
import { Dialog, Section } from "../ui/frames";
import { useAction, useLoaded } from "../ui/requests";
import { title } from "../wording";

const MOST_FACES = 4;
const ROLES = (["editor", "viewer", "owner"] as const).map((role) => [role, title(role)] as const);

function visit({ id }: Colleague): void {
  const { at, cursor } = view.live.colleagues.find((each) => each.id === id) ?? {};
  const place = cursor ?? at;
  if (place) view.flyTo(place);
}

function Face({ person }: { person: Colleague }) {
  const name = person.name || "Guest";
  return (
    <button
      type="button"
      class="face"
      style={{ background: person.color }}
      aria-label={`Go to ${name}`}
      title={name}
      onClick={() => visit(person)}
    >
      {[...name][0]?.toUpperCase()}
    </button>
  );
}

export function Presence() {
  const people = colleagues.value.filter(({ connected }) => connected);
  return (
    <>
      {people.slice(0, MOST_FACES).map((person) => (
        <Face key={person.id} person={person} />
      ))}
      {people.length > MOST_FACES && <span class="muted">+{people.length - MOST_FACES}</span>}
      <IconButton
        icon="person"
        label="People"
        hint={`People (you are ${displayName.value})`}
        onClick={() => (openDialog.value = "people")}
      />
    </>
  );
}

function Sharing() {
  const [changes, setChanges] = useState(0);
  const roles = useLoaded(() => list<{ name: string; role: Role }>(route("/roles")), [changes]);
  const removal = useAction();
  const roleOf = (name: string) => route(`/roles/${encodeURIComponent(name)}`);
  const reload = () => setChanges(changes + 1);
  return (
    <Section title="Shared with">
      <Pending of={roles} />
      <ul class="rows">
        {roles.value?.map(({ name, role }) => (
          <li key={name}>
            <span class="grow">{name}</span>
            <span class="muted">{title(role)}</span>
            <IconButton
              icon="close"
              label={`Stop sharing with ${name}`}
              onClick={() => removal.run(() => remove(roleOf(name)).then(reload))}
            />
          </li>
        ))}
      </ul>
      <Failure text={removal.failure} />
      <Form inline action="Share" onSubmit={({ name = "", role }) => put(roleOf(name), { role }).then(reload)}>
        <Field label="Person" name="name" required />
        <Select label="Role" name="role" choices={ROLES} />
      </Form>
    </Section>
  );
}

export function PeopleDialog({ onClose }: { onClose: () => void }) {
  const hasTokens = session.value?.tokens_required;
  const others = colleagues.value.filter(({ connected }) => connected);
  const leaving = useAction();
  async function rename({ name = "" }) {
    chosenName.value = name;
    onClose();
  }
  return (
    <Dialog title="People" onClose={onClose}>
      {hasTokens ? (
        <div class="row">
          <p class="grow">
            Signed in as <b>{displayName.value}</b>, {world.value?.role} of this world.
          </p>
          <Button onClick={() => leaving.run(signOut)}>Sign out</Button>
        </div>
      ) : (
        <Form inline action="Save" onSubmit={rename}>
          <Field
            label="Your name"
            name="name"
            defaultValue={chosenName.value}
            placeholder="For colleagues and the history"
            maxLength={60}
          />
        </Form>
      )}
      <Failure text={leaving.failure} />
      <Section title="Here now">
        {!others.length && <p class="muted">Only you. Whoever opens this page’s address joins you.</p>}
        <ul class="rows">
          {others.map((person) => (
            <li key={person.id}>
              <Face person={person} />
              <span class="grow">{person.name || "Guest"}</span>
              <span class="muted">{person.role === "player" && "Playing"}</span>
            </li>
          ))}
        </ul>
      </Section>
      {hasTokens && world.value?.role === "owner" && <Sharing />}
    </Dialog>
  );
}
