/** The export under way. It goes on while its panel is closed. */
import { effect, signal } from "@preact/signals";
import { get, messageOf, post, remove, sentence } from "../api/http";
import { route, worldId } from "../state/world";

const POLL_MS = 400;

export interface ExportJob {
  id: string;
  status: "waiting" | "running" | "done" | "failed";
  progress: number;
  error: string | null;
  file_name: string | null;
  size: number | null;
  notes: string[];
}

export const job = signal<ExportJob | null>(null);

export function fileAddress({ id }: ExportJob): string {
  return route(`/exports/${id}/file`);
}

export async function startExport(asked: object): Promise<void> {
  let state = await post<ExportJob>(route("/exports"), asked);
  job.value = state;
  while (state.status === "waiting" || state.status === "running") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (job.value?.id !== state.id) return;
    state = await get<ExportJob>(route(`/exports/${state.id}`)).catch(
      (error): ExportJob => ({ ...state, status: "failed", error: messageOf(error) }),
    );
    if (job.value?.id !== state.id) return;
    job.value = state;
  }
  if (state.status === "failed") throw new Error(sentence(state.error ?? "the export failed"));
  Object.assign(document.createElement("a"), { href: fileAddress(state), download: state.file_name }).click();
}

export function cancelExport(): void {
  if (job.value) remove(route(`/exports/${job.value.id}`)).catch(() => {});
  job.value = null;
}

effect(() => {
  worldId.value;
  job.value = null;
});
