import type { Clock, Colleague, Creature, EditNotice, Link, Live, LiveEvents, Point, Report, Viewer } from "./api";
import { Emitter } from "./emitter";
import { mergePatch } from "./patch";
import { Socket } from "./socket";

const SIGHT_M = 224;
const LOOK_EVERY_MS = 100;
const MAX_SELECTED = 100;
/** A playing world sends a message every tick, so this much silence means a dead line. */
const SILENCE_MS = 15_000;
const FORBIDDEN = 403;
const MAY_NOT_PLAY = 4403;
const COLORS = ["#ff7ab8", "#b78cff", "#4fe0b0", "#ff9a52", "#7cc4ff", "#c8e84f"];

interface Look {
  at: Point;
  cursor: Point | null;
  selection: readonly string[];
}

interface Update extends Clock {
  type: "snapshot" | "delta";
  creatures?: unknown;
  viewers?: unknown;
  edits?: EditNotice[];
  reports?: Report[];
}

type Message =
  | Update
  | { type: "welcome"; viewer: string; avatar: string | null }
  | { type: "error"; status: number; detail: string };

interface Events extends LiveEvents {
  /** `creatures` or a colleague's cursor, selection or place has changed. */
  tables: undefined;
}

const colorOf = (id: string) => COLORS[[...id].reduce((sum, c) => sum + c.charCodeAt(0), 0) % COLORS.length] as string;

/** This page's seat in one world at a time, as a spectator or a player. */
export class Connection extends Emitter<Events> implements Live {
  link: Link = "closed";
  clock: Clock = { version: 0, tick: 0, playing: false };
  creatures: Record<string, Creature> = {};
  colleagues: Colleague[] = [];
  avatar: string | null = null;

  private socket: Socket | null = null;
  private world = "";
  private name = "";
  private player: { at: Point; kind: string } | null = null;
  private seat: string | null = null;
  private isSeated = false;
  private hasHeard = false;
  private viewers: Record<string, Viewer> = {};
  private looking: Look = { at: [0, 0], cursor: null, selection: [] };
  private lookTimer = 0;
  private silenceTimer = 0;

  constructor() {
    super();
    // Without a goodbye the seat and its avatar would linger for half a minute after each reload.
    addEventListener("pagehide", () => this.leave());
    addEventListener("pageshow", (event) => event.persisted && this.rejoin());
  }

  open(world: string, name: string, at: Point): void {
    this.close();
    this.world = world;
    this.name = name;
    this.looking = { at, cursor: null, selection: [] };
    this.setLink("connecting");
    this.rejoin();
  }

  close(): void {
    this.leave();
    this.world = "";
    this.player = null;
    this.hasHeard = false;
    this.clock = { version: 0, tick: 0, playing: false };
    this.setAvatar(null);
    this.setTables({}, {});
    this.setLink("closed");
  }

  rename(name: string): void {
    if (name === this.name) return;
    this.name = name;
    this.rejoin();
  }

  retry(): void {
    this.socket?.retry();
  }

  /** Changes seats: for one with an avatar, or with null back to a spectator's. */
  play(player: { at: Point; kind: string } | null): void {
    if (!player && !this.player) return;
    this.player = player;
    this.setAvatar(null);
    this.rejoin();
  }

  /** Keys pressed during an outage are dropped: replaying them later would only surprise. */
  act(action: string, hold: boolean): void {
    if (this.isSeated && this.avatar) this.socket?.send({ type: "act", action, hold });
  }

  look(look: Partial<Look>): void {
    const looking = { ...this.looking, ...look };
    if (JSON.stringify(looking) === JSON.stringify(this.looking)) return;
    this.looking = looking;
    this.lookTimer ||= window.setTimeout(() => this.sendLook(), LOOK_EVERY_MS);
  }

  private sendLook(): void {
    this.lookTimer = 0;
    const selection = this.looking.selection.slice(0, MAX_SELECTED);
    if (this.isSeated) this.socket?.send({ type: "look", ...this.looking, selection });
  }

  private leave(): void {
    clearTimeout(this.silenceTimer);
    if (this.isSeated) this.socket?.send({ type: "leave" });
    this.socket?.close();
    this.socket = null;
    this.isSeated = false;
  }

  private rejoin(): void {
    this.leave();
    if (!this.world) return;
    let resume: string | null = null;
    this.socket = new Socket(`v1/worlds/${encodeURIComponent(this.world)}/live`, {
      opened: () => this.join(resume),
      heard: (message) => {
        this.hear(message as Message);
        if (this.isSeated) resume = this.seat;
      },
      dropped: (link, code) => {
        this.isSeated = false;
        clearTimeout(this.silenceTimer);
        if (code === MAY_NOT_PLAY && this.player) this.endPlay();
        else this.setLink(link);
      },
    });
  }

  private join(resume: string | null): void {
    const { version, tick } = this.clock;
    const at = this.creatures[this.avatar ?? ""]?.at ?? this.player?.at ?? this.looking.at;
    this.socket?.send({
      type: "join",
      ...(this.player && { role: "player", kind: this.player.kind, designer: true }),
      name: this.name.trim() || null,
      at,
      radius: SIGHT_M,
      objects: false,
      resume,
      since: this.hasHeard ? { version, tick } : null,
    });
  }

  private hear(message: Message): void {
    if (message.type === "welcome") {
      this.seat = message.viewer;
      this.isSeated = true;
      this.setAvatar(message.avatar);
      this.sendLook();
      this.act("wait", false); // a resumed avatar may still be holding a key that was let go in the outage
    } else if (message.type === "error") {
      this.emit("error", message.detail);
      if (this.player && (!this.isSeated || message.status === FORBIDDEN)) this.endPlay();
    } else this.update(message);
  }

  private endPlay(): void {
    this.play(null);
    this.emit("avatar", null);
  }

  private update({ type, version, tick, playing, ...parts }: Update): void {
    const isFresh = type === "snapshot";
    this.socket?.trust();
    this.hasHeard = true;
    this.clock = { version, tick, playing };
    clearTimeout(this.silenceTimer);
    if (playing) this.silenceTimer = window.setTimeout(() => this.socket?.drop(), SILENCE_MS);
    this.setTables(
      mergePatch(isFresh ? {} : this.creatures, parts.creatures),
      mergePatch(isFresh ? {} : this.viewers, parts.viewers),
    );
    for (const edit of parts.edits ?? []) this.emit("edit", edit);
    for (const report of parts.reports ?? []) this.emit("report", report);
    this.setLink("connected");
    this.emit("clock", this.clock);
  }

  private setTables(creatures: Record<string, Creature>, viewers: Record<string, Viewer>): void {
    if (creatures === this.creatures && viewers === this.viewers) return;
    const roll = () => JSON.stringify(this.colleagues.map(({ id, name, role }) => [id, name, role]));
    const before = roll();
    this.creatures = creatures;
    this.viewers = viewers;
    this.colleagues = Object.entries(viewers)
      .filter(([id, viewer]) => id !== this.seat && viewer.connected)
      .map(([id, viewer]) => ({ ...viewer, id, color: colorOf(id) }));
    this.emit("tables", undefined);
    if (roll() !== before) this.emit("colleagues", this.colleagues);
  }

  private setAvatar(avatar: string | null): void {
    if (avatar === this.avatar) return;
    this.avatar = avatar;
    this.emit("avatar", avatar);
  }

  private setLink(link: Link): void {
    if (link === this.link) return;
    this.link = link;
    this.emit("link", link);
  }
}
