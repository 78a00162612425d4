/** Whole-page states, for when there is no world to show. */
import type { ComponentChildren } from "preact";
import logo from "../logo.svg";
import { openDialog } from "../state/layout";
import { signInFault, start } from "../state/opening";
import { signIn } from "../state/session";
import { Button } from "../ui/buttons";
import { Failure, Waiting } from "../ui/feedback";
import { Field, Form } from "../ui/fields";

export function Curtain({ heading, children }: { heading: string; children: ComponentChildren }) {
  return (
    <main class="curtain">
      <img src={logo} alt="" width="56" height="56" />
      <h1>{heading}</h1>
      {children}
    </main>
  );
}

export function Opening() {
  return (
    <Curtain heading="Worldwright">
      <Waiting>Opening the world…</Waiting>
    </Curtain>
  );
}

export function NoWorld({ heading, detail, passing }: { heading: string; detail: string; passing?: boolean }) {
  return (
    <Curtain heading={heading}>
      <p role="alert">{detail}</p>
      {passing ? (
        <Waiting>Trying again…</Waiting>
      ) : (
        <Button look="primary" onClick={() => (openDialog.value = "worlds")}>
          Choose a world
        </Button>
      )}
    </Curtain>
  );
}

export function SignIn() {
  async function submit({ token = "" }) {
    signInFault.value = null;
    await signIn(token);
    await start();
  }
  return (
    <Curtain heading="Sign in to Worldwright">
      <p>This server asks for an access token. Whoever runs it can make one for you.</p>
      <Form action="Sign in" doing="Signing in…" onSubmit={submit}>
        <Field label="Access token" name="token" type="password" autocomplete="current-password" required autofocus />
      </Form>
      <Failure text={signInFault.value} />
    </Curtain>
  );
}
