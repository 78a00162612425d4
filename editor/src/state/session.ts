/** Who is using the page. */
import { computed, signal } from "@preact/signals";
import { get, post, remove, tokenRefused } from "../api/http";
import type { Session } from "../api/types";
import { kept } from "./kept";

export const session = signal<Session | null>(null);
export const chosenName = kept("name", "");

export const mustSignIn = computed(() => tokenRefused.value || session.value?.signed_in === false);
export const mayMakeWorlds = computed(() => session.value?.rank !== "guest");
export const displayName = computed(() => session.value?.name || chosenName.value || "Guest");
/** Undo goes by author, so someone who gave no name must not be given one. */
export const author = computed(() => chosenName.value || undefined);

export async function loadSession(): Promise<void> {
  session.value = await get<Session>("v1/session");
}

export async function signIn(token: string): Promise<void> {
  session.value = await post<Session>("v1/session", { token });
  tokenRefused.value = false;
}

export async function signOut(): Promise<void> {
  await remove("v1/session");
  location.reload();
}
