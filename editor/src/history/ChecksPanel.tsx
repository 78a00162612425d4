/** Level checks, and the tools that find out when something broke. */
import { useState } from "preact/hooks";
import { get, post } from "../api/http";
import { Area, frameOf, useArea } from "../files/Area";
import { Blame, showInHistory } from "../inspector/Blame";
import type { Finding } from "../scene/api";
import { goTo } from "../state/places";
import { here } from "../state/pointing";
import { pastVersion, route, shownVersion } from "../state/world";
import { Button } from "../ui/buttons";
import { reveal } from "../ui/feedback";
import { Field, Form } from "../ui/fields";
import { Fold, Section } from "../ui/frames";
import { useMarks } from "../ui/marks";
import { metres, nameOf, title } from "../wording";
import type { Bisection, LevelReport, Replayed } from "./shapes";

const USUAL_SIDE_M = 400;
const FIRST_LISTED = 6;
const MORE_LISTED = 40;

function duration(seconds: number): string {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

function LevelChecks() {
  const area = useArea(USUAL_SIDE_M);
  const [report, setReport] = useState<LevelReport>();
  const [walked, setWalked] = useState<LevelReport["walks"][number]>();
  const [listed, setListed] = useState(FIRST_LISTED);
  const findings = report?.findings.slice(0, listed) ?? [];
  const unlisted = (report?.findings.length ?? 0) - listed;
  const marks = findings.flatMap(({ at, problem }, index): Finding[] =>
    at
      ? [{ id: String(index), at, text: title(problem), severity: problem === "unreachable" ? "error" : "warning" }]
      : [],
  );
  const way: Finding[] = walked?.at
    ? [{ id: "walk", at: walked.at, text: duration(walked.seconds), severity: "note", path: walked.path }]
    : [];
  useMarks([frameOf(area.box, "Checked area"), ...marks, ...way]);
  async function check() {
    setWalked(undefined);
    setListed(FIRST_LISTED);
    setReport(
      await get<LevelReport>(route("/level"), { bbox: area.box, start: here.value, version: pastVersion.value }),
    );
  }
  return (
    <>
      <Form action="Check the level" doing="Checking…" onSubmit={check}>
        <p class="muted">
          Finds what is unreachable, too steep, overlapping or in water.
          {here.value ? " Walks start at “here”." : " Click where walks should start."}
        </p>
        <Area {...area} />
      </Form>
      {report && (
        <Section
          title={report.version === shownVersion.value ? "Findings" : `Findings, as of version ${report.version}`}
        >
          <p role="status">{report.summary}</p>
          <ul class="rows" aria-label="Findings">
            {findings.map(({ id, at, problem, message }) => (
              <li key={id + message}>
                <button type="button" class="entry" onClick={() => at && goTo({ id, at })}>
                  <span class={problem === "unreachable" ? "dot removed" : "dot changed"} />
                  <span class="grow">{message}</span>
                </button>
              </li>
            ))}
          </ul>
          {unlisted > 0 && <Button onClick={() => setListed(listed + MORE_LISTED)}>Show more ({unlisted} left)</Button>}
        </Section>
      )}
      {report && report.walks.length > 0 && (
        <Fold title={`Walking times (${report.walks.length})`}>
          <ul class="rows">
            {report.walks.map((walk) => (
              <li key={walk.id}>
                <button type="button" class="entry" aria-pressed={walk === walked} onClick={() => setWalked(walk)}>
                  <span class="grow">{nameOf(walk)}</span>{" "}
                  <small>
                    {metres(walk.metres)} · {duration(walk.seconds)}
                  </small>
                </button>
              </li>
            ))}
          </ul>
        </Fold>
      )}
    </>
  );
}

function Verdict({ message, version }: { message: string; version?: number }) {
  return (
    <div key={message} ref={reveal} class="section">
      <p role="status">{message}</p>
      {version !== undefined && <Button onClick={() => showInHistory(version)}>Show version {version}</Button>}
    </div>
  );
}

function Bisect() {
  const [found, setFound] = useState<Bisection>();
  return (
    <Fold title="When did it break?">
      <Form
        action="Find the command"
        doing="Searching…"
        onSubmit={({ check }) => post<Bisection>(route("/bisect"), { check }).then(setFound)}
      >
        <Field label="What should hold" name="check" placeholder="one can walk from Alder to Brook" required />
        <small>Also “Old Watch exists”, “Mira is alive”, “no overlaps near 0,0”.</small>
      </Form>
      {found && <Verdict message={found.message} version={found.culprit?.version} />}
    </Fold>
  );
}

function Replay() {
  const [replayed, setReplayed] = useState<Replayed>();
  return (
    <Fold title="Does the log replay?">
      <Form
        action="Replay the log"
        doing="Replaying…"
        onSubmit={() => post<Replayed>(route("/replay")).then(setReplayed)}
      >
        <p class="muted">Rebuilds the world from its log, with no model, and compares digests.</p>
      </Form>
      {replayed && <Verdict message={replayed.message} version={replayed.divergence?.version} />}
    </Fold>
  );
}

export function ChecksPanel() {
  return (
    <>
      <LevelChecks />
      <Fold title="Who changed this place?">
        {here.value ? <Blame of={{ at: here.value }} /> : <p class="muted">Click a spot.</p>}
      </Fold>
      <Bisect />
      <Replay />
    </>
  );
}
