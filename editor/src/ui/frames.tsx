import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./buttons";

interface FrameProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** One that was asked for `takesFocus`, so that Tab goes on inside it, and gives the focus back when it is closed. */
export function Panel({ title, onClose, takesFocus, children }: FrameProps & { takesFocus?: boolean }) {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [opener, own] = [document.activeElement as HTMLElement | null, panel.current];
    if (takesFocus) own?.focus();
    return () => void (takesFocus && own?.contains(document.activeElement) && opener?.focus());
  }, []);
  return (
    <aside ref={panel} class="panel card" aria-label={title} tabIndex={-1}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <div class="panel-body">{children}</div>
    </aside>
  );
}

export function Dialog({ title, onClose, children }: FrameProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card" aria-label={title} closedby="any" onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      <div class="panel-body">{children}</div>
    </dialog>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="section">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** A section that is closed, and asks the server for nothing, until it is first wanted. */
export function Fold({ title, children }: { title: string; children: ComponentChildren }) {
  const [wanted, setWanted] = useState(false);
  return (
    <details class="fold" onToggle={() => setWanted(true)}>
      <summary>{title}</summary>
      <div class="section">{wanted && children}</div>
    </details>
  );
}
