import type { Creature } from "../../live/api";
import { Block } from "../land/block";
import type { Parts } from "../parts";
import { objectsIn, tryJson } from "../server";

const SIGHT_M = 320;

/** The creatures of an old version, which the live connection knows nothing of. */
export class Past {
  isLoading = false;
  private asked = "";
  private found: Creature[] = [];

  constructor(
    private readonly parts: Parts,
    private readonly arrived: () => void,
  ) {}

  /** Null in the present. Until the answer comes, those of the version that was shown before. */
  creatures(): Creature[] | null {
    const { world, version, rig, live } = this.parts;
    if (version === null) {
      this.asked = "";
      return null;
    }
    if (!this.asked) this.found = Object.values(live.creatures);
    const tile = Block.holding(rig.focus, 0);
    const question = `${world} ${version} ${tile.key}`;
    if (question !== this.asked && !this.isLoading) {
      this.asked = question;
      void this.load(world, version, tile);
    }
    return this.found;
  }

  private async load(world: string, version: number, { centre: [x, y] }: Block): Promise<void> {
    this.isLoading = true;
    const catalogue = await tryJson<{ items: { name: string; family: string }[] }>("v1/kinds");
    const kinds = catalogue?.items.filter(({ family }) => family === "creature").map(({ name }) => name);
    const box = [x - SIGHT_M, y - SIGHT_M, x + SIGHT_M, y + SIGHT_M];
    this.found = kinds ? await objectsIn(world, box, { version, kind: kinds.join() }) : [];
    this.isLoading = false;
    this.arrived();
  }
}
