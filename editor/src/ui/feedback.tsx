import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";
import type { Loaded } from "./requests";

/** A `ref` for an answer that may appear below a panel's edge. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function Spinner() {
  return <span class="spinner" aria-hidden="true" />;
}

export function Waiting({ children }: { children: ComponentChildren }) {
  return (
    <p class="waiting">
      <Spinner />
      {children}
    </p>
  );
}

export function Failure({ text }: { text: string | null | undefined }) {
  if (!text) return null;
  return (
    <p ref={reveal} class="failure" role="alert">
      <Icon name="warning" />
      <span>{text}</span>
    </p>
  );
}

/** What stands in for an answer that has not come. */
export function Pending({ of }: { of: Loaded<unknown> }) {
  if (of.failure) return <Failure text={of.failure} />;
  return of.value === undefined ? <Waiting>Loading…</Waiting> : null;
}
