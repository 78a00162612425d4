import type { Link } from "./api";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5_000;
const FINAL_CODES: Record<number, Link> = { 4401: "denied", 4404: "gone" };

export interface SocketHandlers {
  opened(): void;
  heard(message: unknown): void;
  dropped(link: Link, code: number): void;
}

/** A WebSocket of JSON messages that dials again, ever more slowly, until it is closed or turned away for good. */
export class Socket {
  private wire: WebSocket | null = null;
  private failures = 0;
  private timer = 0;
  private readonly listening = new AbortController();

  constructor(
    private readonly path: string,
    private readonly handlers: SocketHandlers,
  ) {
    const { signal } = this.listening;
    addEventListener("online", () => this.retry(), { signal });
    addEventListener("offline", () => this.drop(), { signal });
    this.dial();
  }

  send(message: object): void {
    if (this.wire?.readyState === WebSocket.OPEN) this.wire.send(JSON.stringify(message));
  }

  /** Call once the other end has proved useful: a server that accepts and then fails must not be hammered. */
  trust(): void {
    this.failures = 0;
  }

  retry(): void {
    if (!this.wire) this.dial();
  }

  /** Gives up a connection that has died without saying so. */
  drop(code = 1006): void {
    this.hangUp();
    const final = FINAL_CODES[code];
    if (!final) {
      const pause = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** this.failures++);
      // Jitter keeps a studio's pages from all dialling a restarted server at once.
      this.timer = window.setTimeout(() => this.dial(), pause * (0.75 + Math.random() / 2));
    }
    this.handlers.dropped(final ?? "reconnecting", code);
  }

  close(): void {
    this.listening.abort();
    this.hangUp();
  }

  private dial(): void {
    this.hangUp();
    const address = new URL(this.path, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const wire = new WebSocket(address);
    wire.onopen = () => this.handlers.opened();
    wire.onmessage = (event) => this.handlers.heard(JSON.parse(event.data));
    wire.onclose = (event) => this.drop(event.code);
    this.wire = wire;
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    const wire = this.wire;
    this.wire = null;
    if (!wire) return;
    wire.onmessage = wire.onclose = null;
    // Browsers log an error for a socket that is closed before it has opened.
    if (wire.readyState === WebSocket.CONNECTING) wire.onopen = () => wire.close();
    else wire.close();
  }
}
