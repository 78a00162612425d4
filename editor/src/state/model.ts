/** Follows the language model until it is ready. The first start downloads it. */
import { effect, signal } from "@preact/signals";
import { get } from "../api/http";
import type { Health } from "../api/types";
import { busy } from "./conversation";
import { link } from "./view";

const POLL_MS = 1000;

export const health = signal<Health | null>(null);
let timer: number | undefined;

async function poll(): Promise<void> {
  health.value = await get<Health>("health").catch(() => null);
  const model = health.value?.model;
  clearTimeout(timer);
  const isLoading = model === "downloading" || model === "warming up" || (busy.value && model !== "ready");
  if (isLoading) timer = window.setTimeout(poll, POLL_MS);
}

effect(() => {
  if (link.value === "connected") poll();
});
effect(() => {
  if (busy.value && health.peek()?.model !== "ready") poll();
});
