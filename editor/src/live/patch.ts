type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** JSON Merge Patch (RFC 7386). What the patch does not touch keeps its identity, so `===` finds what changed. */
export function mergePatch<Value>(target: Value, patch: unknown): Value {
  if (patch === undefined) return target;
  if (!isTable(patch)) return patch as Value;
  // Through a Map, since users name attributes, and one may be called "__proto__".
  const merged = new Map(isTable(target) ? Object.entries(target) : []);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else merged.set(name, mergePatch(merged.get(name), value));
  }
  return Object.fromEntries(merged) as Value;
}
