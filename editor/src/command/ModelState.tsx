import { health } from "../state/model";
import { Failure, Spinner } from "../ui/feedback";
import { megabytes } from "../wording";

const MEANWHILE = "Commands wait for it; tools work now.";

export function ModelState() {
  const { model, download, failure } = health.value ?? {};
  if (model === "failed") {
    return (
      <div class="model-state">
        <Failure text={failure ?? "The language model did not load. The tools work without it."} />
      </div>
    );
  }
  if (!download && model !== "downloading" && model !== "warming up") return null;
  const total = download?.total_bytes;
  return (
    <div class="model-state">
      <p class="waiting" role="status">
        <Spinner />
        {model === "downloading" || download ? "Downloading the language model, once." : "Loading the language model."}{" "}
        {MEANWHILE}
      </p>
      {download && total && (
        <div class="row">
          <progress class="grow" aria-label="Model download" max={total} value={download.done_bytes} />
          {megabytes(download.done_bytes)} of {megabytes(total)}
        </div>
      )}
    </div>
  );
}
