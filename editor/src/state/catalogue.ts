/** The kinds that can be built, a team's own among them. */
import { effect, signal } from "@preact/signals";
import { list } from "../api/http";
import type { Kind } from "../api/types";
import { worldId } from "./world";

export const kinds = signal<readonly Kind[]>([]);

export function kindOf(name: string): Kind | undefined {
  return kinds.value.find((kind) => kind.name === name);
}

export async function loadKinds(): Promise<void> {
  kinds.value = await list<Kind>("v1/kinds").catch(() => kinds.peek());
}

effect(() => {
  if (worldId.value) loadKinds();
});
