import { type Part, readGlb } from "../land/glb";
import { ask, type Query } from "../server";

const LOOKS = ["color", "material", "species", "width", "length", "height"];
const KEPT = 300;

/** Models of single kinds, for creatures and ghosts. */
export class Models {
  private readonly known = new Map<string, Part[] | null>();
  private readonly failed = new Set<string>();
  private requests = 0;

  constructor(private readonly arrived: () => void) {}

  get isLoading(): boolean {
    return this.requests > 0;
  }

  /** Null until it has come. */
  partsOf(kind: string, attributes: Record<string, unknown> = {}, variant = 0): Part[] | null {
    const looks = LOOKS.map((name) => [name, attributes[name]]).filter(([, value]) => typeof value !== "object");
    const query: Query = { colors: "vertex", variant, ...Object.fromEntries(looks) };
    const key = kind + JSON.stringify(query);
    if (!this.known.has(key)) void this.load(key, kind, query);
    return this.known.get(key) ?? null;
  }

  forgetFailures(): void {
    for (const key of this.failed) this.known.delete(key);
    this.failed.clear();
  }

  private async load(key: string, kind: string, query: Query): Promise<void> {
    if (this.known.size >= KEPT) this.known.delete(this.known.keys().next().value as string);
    this.known.set(key, null);
    this.requests++;
    try {
      const response = await ask(`v1/kinds/${encodeURIComponent(kind)}/mesh.glb`, query);
      const nodes = readGlb(await response.arrayBuffer());
      this.known.set(
        key,
        nodes.flatMap((node) => node.parts),
      );
    } catch {
      this.failed.add(key); // a failure of the server is told by the land's status
    }
    this.requests--;
    this.arrived();
  }
}
