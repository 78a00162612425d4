/** Passing news: colleagues' edits, creatures' reports, and failures that belong to no panel. */
import { signal } from "@preact/signals";
import { messageOf } from "../api/http";
import { busy, exchanges } from "./conversation";
import { view } from "./view";

const SHOWN_MS = 8000;
const MOST_SHOWN = 3;
const OWN_ANSWER_MS = 300;

export interface Notice {
  key: number;
  text: string;
  who?: string;
  failure?: boolean;
}

export const notices = signal<readonly Notice[]>([]);
let count = 0;

export function notify(notice: Omit<Notice, "key">): void {
  const key = ++count;
  notices.value = [...notices.value.filter(({ text }) => text !== notice.text), { ...notice, key }].slice(-MOST_SHOWN);
  setTimeout(() => (notices.value = notices.value.filter((each) => each.key !== key)), SHOWN_MS);
}

export function notifyFailure(error: unknown): void {
  notify({ text: messageOf(error), failure: true });
}

view.live.on("report", ({ message }) => notify({ text: message }));
view.live.on("error", notifyFailure);
view.live.on("edit", function tell(edit) {
  // The news of our own edit can come before its answer does.
  if (busy.value) return void setTimeout(tell, OWN_ANSWER_MS, edit);
  const isOwn = exchanges.value.some(
    ({ outcome }) => outcome?.status === "applied" && outcome.version === edit.version,
  );
  if (!isOwn) notify({ who: edit.author ?? "Someone", text: edit.text });
});
