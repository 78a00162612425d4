/** A player's view from the reference and from each learned renderer. */
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/http";
import type { Point } from "../api/types";
import { here } from "../state/pointing";
import { colleagues, view } from "../state/view";
import { pastVersion, shownVersion } from "../state/world";
import { Button, Choices } from "../ui/buttons";
import { Pending } from "../ui/feedback";
import { Select } from "../ui/fields";
import { Dialog } from "../ui/frames";
import type { Loaded } from "../ui/requests";
import { type Picture, picturesOf, type Shot } from "./pictures";
import "./views.css";

const SPANS = { "16": "16 m", "32": "32 m", "64": "64 m" } as const;
const REST_MS = 400;
const RETRY_MS = 3000;

function centreOf(avatar: string): Point {
  const { creatures, avatar: mine } = view.live;
  const [x, y] = creatures[avatar || mine || ""]?.at ?? here.peek() ?? [view.pose.x, view.pose.y];
  return [Math.round(2 * x) / 2, Math.round(2 * y) / 2];
}

function shotOf(avatar: string, span: number): Shot {
  const { tick, playing } = pastVersion.peek() === null ? view.live.clock : { tick: 0, playing: false };
  return { at: centreOf(avatar), span, version: shownVersion.peek(), tick, playing };
}

/** Asks again only when the last answer is in and something has changed, so that it never queues work on the server. */
function usePictures(avatar: string, span: number): Loaded<Picture[]> {
  const [loaded, setLoaded] = useState<Loaded<Picture[]>>({});
  useEffect(() => {
    let [current, shown] = [true, ""];
    async function refresh(): Promise<void> {
      if (!current) return;
      const shot = shotOf(avatar, span);
      let restMs = REST_MS;
      if (JSON.stringify(shot) !== shown && !document.hidden) {
        try {
          const value = await picturesOf(shot);
          shown = JSON.stringify(shot);
          if (current) setLoaded({ value });
        } catch (error) {
          [shown, restMs] = ["", RETRY_MS];
          if (current) setLoaded({ failure: messageOf(error) });
        }
      }
      setTimeout(refresh, restMs);
    }
    refresh();
    return () => {
      current = false;
    };
  }, [avatar, span]);
  return loaded;
}

function Pictures({ pictures }: { pictures: readonly Picture[] }) {
  return (
    <div class="views">
      {pictures.map(({ title, source, decibels }) => (
        <figure key={title}>
          <img class="picture" src={source} alt={`${title} view, north up`} />
          <figcaption>
            {title}
            {decibels !== undefined && (
              <small title="PSNR against the reference: the higher, the closer">{decibels.toFixed(1)} dB</small>
            )}
          </figcaption>
        </figure>
      ))}
    </div>
  );
}

export function ViewsPanel() {
  const [span, setSpan] = useState<keyof typeof SPANS>("32");
  const [chosen, setChosen] = useState("");
  const [enlarged, setEnlarged] = useState(false);
  const players = colleagues.value.flatMap(({ avatar, name }) => (avatar ? [[avatar, name ?? "Guest"] as const] : []));
  const avatar = players.some(([id]) => id === chosen) ? chosen : "";
  const pictures = usePictures(avatar, Number(span));
  return (
    <>
      {players.length > 0 && (
        <Select label="Whose view" choices={[["", "Mine"], ...players]} value={avatar} onChoose={setChosen} />
      )}
      <Choices label="Span" choices={SPANS} value={span} onChoose={setSpan} />
      {pictures.value ? <Pictures pictures={pictures.value} /> : <Pending of={pictures} />}
      <p class="muted">
        Around your avatar in Play, or else where you point. The two networks draw from the world’s state alone.
      </p>
      <Button onClick={() => setEnlarged(true)}>Side by side</Button>
      {enlarged && (
        <Dialog title="Views side by side" onClose={() => setEnlarged(false)}>
          {pictures.value ? <Pictures pictures={pictures.value} /> : <Pending of={pictures} />}
        </Dialog>
      )}
    </>
  );
}
