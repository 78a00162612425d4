/** Requests to our own server. Every failure is a Problem with a sentence to show. */
import { signal } from "@preact/signals";

const UNREACHABLE = "The server can't be reached. Check that it is running, then try again.";

export class Problem extends Error {
  /** 0 when no answer came. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Whether the same request may well succeed later. */
export function isPassing(error: unknown): boolean {
  return error instanceof Problem && (error.status === 0 || error.status === 429 || error.status > 500);
}

/** Set by any answer that asks for a token. */
export const tokenRefused = signal(false);

type Query = Record<string, string | number | boolean | null | undefined | readonly (string | number)[]>;

export function address(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function request<Answer>(url: string, init: RequestInit = {}): Promise<Answer> {
  const response = await fetch(url, init).catch(() => {
    throw new Problem(0, UNREACHABLE);
  });
  const body = await response.json().catch(() => null);
  if (response.ok) return body as Answer;
  if (response.status === 401) tokenRefused.value = true;
  const detail = body?.errors?.length === 1 ? faultOf(body.errors[0]) : body?.detail;
  throw new Problem(response.status, sentence(detail ?? `the server answered ${response.status}`));
}

/** "body.edits.0.update.attributes.height" means nothing to a designer, but "height" does. */
function faultOf({ place, message }: { place: string; message: string }): string {
  const field = place.split(".").findLast((part) => !/^\d+$/.test(part));
  return `${field}: ${message}`;
}

export function get<Answer>(path: string, query?: Query): Promise<Answer> {
  return request(address(path, query));
}

/** Resolves to the address once the picture can be shown. */
export async function picture(src: string): Promise<string> {
  await Object.assign(new Image(), { src })
    .decode()
    .catch(() => Promise.reject(new Problem(0, "The picture did not load.")));
  return src;
}

export async function list<Item>(path: string, query?: Query): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | null | undefined;
  do {
    const page: { items: Item[]; next?: string | null } = await get(path, { ...query, cursor });
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/** With the same `key`, a repeat gets the first answer and changes nothing. */
function headersOf(type: string, key?: string): HeadersInit {
  return { "Content-Type": `application/${type}`, ...(key ? { "Idempotency-Key": key } : {}) };
}

export function post<Answer>(path: string, body: object = {}, key?: string): Promise<Answer> {
  return request(path, { method: "POST", headers: headersOf("json", key), body: JSON.stringify(body) });
}

export function put<Answer>(path: string, body: object): Promise<Answer> {
  return request(path, { method: "PUT", headers: headersOf("json"), body: JSON.stringify(body) });
}

export function upload<Answer>(path: string, file: Blob, query?: Query, key?: string): Promise<Answer> {
  return request(address(path, query), { method: "POST", headers: headersOf("octet-stream", key), body: file });
}

export function remove(path: string): Promise<unknown> {
  return request(path, { method: "DELETE" });
}

/** Not `randomUUID`, which a page served over plain HTTP lacks. */
export function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36)).join("");
}
