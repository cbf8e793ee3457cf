import { MOST_CELLS } from "./heat-layer.ts";
import { demeCount, picturedCells } from "./layout.ts";
import type { LogEvent, Logged } from "./log-event.ts";
import { Steps } from "./steps.ts";
import { type Stamped, Thinned } from "./thinned.ts";

/** More than any preset runs for. */
const MOST_GENERATIONS = 4096;
const MOST_DEME_EVENTS = 131_072;
const MOST_PICTURED_CELLS = 6_000_000;
/** How many best programs may gather, beyond one for each generation kept, before the needless ones are dropped. */
const SPARE_BESTS = 256;
const MOST_NOTICES = 20;
const MOST_PLACEMENTS = 20;
const BYTES_PER_EVENT = 400;
const BYTES_PER_POINT = 80;

type Replaced = "actors" | "result" | "failure" | "fit";

type Best = Logged<"result">["best"] & {
  /** In which it was found, before any shrinking. */
  readonly generation: number;
  readonly isShrunk?: boolean;
};

/** For how many generations pictures of this many cells are all kept. */
export function mostPictures(cells: number): number {
  return Math.min(MOST_GENERATIONS, MOST_PICTURED_CELLS / Math.min(cells, MOST_CELLS));
}

/** What is kept of one run. */
export class RunHistory {
  readonly start: Logged<"start">;
  readonly generations = new Thinned<Logged<"generation">>(MOST_GENERATIONS, 32);
  readonly demes: Thinned<Logged<"deme">>;
  readonly migrations: Thinned<Logged<"migration">>;
  readonly commands: Thinned<Logged<"command">>;
  readonly grids: Thinned<Logged<"grids">>;
  readonly archives: Thinned<Logged<"archive">>;
  readonly fronts: Thinned<Logged<"front">>;
  readonly bests = new Steps<Logged<"best">>();
  readonly portraits = new Steps<Logged<"portrait">>();
  readonly notices: Stamped<Logged<"notice">>[] = [];
  /** Of its latest event. */
  stamp: number;
  private readonly placements: Stamped<Logged<"placement">>[] = [];
  private readonly singles = new Map<"start" | Replaced, Stamped<LogEvent>>();

  constructor(stamp: number, start: Logged<"start">) {
    const demes = demeCount(start.settings);
    const rows = Math.max(16, Math.min(MOST_GENERATIONS, MOST_DEME_EVENTS / demes));
    const pictures = mostPictures(picturedCells(start.settings));
    this.start = start;
    this.stamp = stamp;
    this.singles.set("start", { stamp, event: start });
    this.demes = new Thinned(rows, Math.ceil(rows / 64), demes);
    this.migrations = new Thinned(rows / 4, Math.ceil(rows / 64), Math.max(256, 8 * demes));
    this.commands = new Thinned(rows, Math.ceil(rows / 8), Math.max(32, 2 * demes));
    const ends = Math.min(64, Math.ceil(pictures / 6));
    this.grids = new Thinned(pictures, ends);
    this.archives = new Thinned(pictures, ends);
    this.fronts = new Thinned(pictures, ends);
  }

  get ended(): boolean {
    return this.singles.has("result") || this.singles.has("failure");
  }

  /** A rough measure of the memory that it takes. */
  get bytes(): number {
    const { generations, demes, bests, portraits, grids, archives, fronts, start } = this;
    const figures = generations.size + demes.size * demeCount(start.settings);
    const pictured =
      2 * grids.size * (grids.last?.fitness.cells.length ?? 0) +
      archives.size * (archives.last?.fitness.cells.length ?? 0) +
      BYTES_PER_POINT * fronts.size * (fronts.last?.points.length ?? 0);
    return BYTES_PER_EVENT * figures + bests.bytes + portraits.bytes + pictured;
  }

  latest<Type extends Replaced>(type: Type): Logged<Type> | undefined {
    return this.singles.get(type)?.event as Logged<Type> | undefined;
  }

  /** Where the actors were when a generation was made, or where they are now. */
  placementAt(generation?: number): Logged<"placement"> | undefined {
    const made = generation === undefined ? undefined : this.generations.entryAt(generation)?.items[0].stamp;
    return this.placements.findLast(({ stamp }) => made === undefined || stamp < made)?.event;
  }

  /** The best of the run as it stood in a generation, if that very program is kept. */
  bestAt(generation: number): Best | undefined {
    const [figures] = this.generations.at(generation);
    const [kept, result] = [this.bests.upTo(generation), this.latest("result")];
    const { improvedAt = kept?.generation } = figures ?? {};
    if (!figures || improvedAt === undefined) return undefined;
    const found = kept?.generation === improvedAt ? kept : undefined;
    // What shrinking makes of the best, and its fitness, belong to no generation before the last.
    const mayBeShrunk = this.start.settings.shrink === true && result?.ending !== "aborted";
    if (result?.generation === generation) {
      const isShrunk = mayBeShrunk && String(result.best.program) !== found?.program;
      return { ...result.best, generation: improvedAt, isShrunk };
    }
    if (found || !result || mayBeShrunk) return found;
    // A resumed run may have found its best before its log began, so that only its result tells of it.
    const isFinal = this.generations.at(result.generation)[0]?.improvedAt === improvedAt;
    return isFinal ? { ...result.best, generation: improvedAt } : undefined;
  }

  add(stamp: number, event: LogEvent): void {
    this.stamp = stamp;
    // A run that was given up for lost may be heard of again.
    this.singles.delete("failure");
    if (event.type === "generation") this.generations.add({ stamp, event });
    else if (event.type === "deme") this.demes.add({ stamp, event });
    else if (event.type === "migration") this.migrations.add({ stamp, event });
    else if (event.type === "command") this.commands.add({ stamp, event });
    else if (event.type === "grids") this.grids.add({ stamp, event });
    else if (event.type === "archive") this.archives.add({ stamp, event });
    else if (event.type === "front") this.fronts.add({ stamp, event });
    else if (event.type === "best") this.addBest({ stamp, event });
    else if (event.type === "portrait") this.portraits.add({ stamp, event });
    else if (event.type === "notice") pushLatest(this.notices, { stamp, event }, MOST_NOTICES);
    else if (event.type === "placement") pushLatest(this.placements, { stamp, event }, MOST_PLACEMENTS);
    else this.singles.set(event.type, { stamp, event });
  }

  since(stamp: number): Stamped<LogEvent>[] {
    if (stamp >= this.stamp) return [];
    const { generations, demes, migrations, commands, bests, portraits, grids, archives, fronts } = this;
    const series = [generations, demes, migrations, commands, bests, portraits, grids, archives, fronts];
    const others = [...this.singles.values(), ...this.notices, ...this.placements].filter((item) => item.stamp > stamp);
    return others.concat(...series.map((events) => events.since(stamp)));
  }

  private addBest({ stamp, event }: Stamped<Logged<"best">>): void {
    if (this.bests.size > this.generations.size + SPARE_BESTS) {
      const kept = this.generations.entries.map(({ generation }) => generation);
      for (const steps of [this.bests, this.portraits]) steps.keepFor(kept);
    }
    // Text takes a tenth of the memory of a tree.
    this.bests.add({ stamp, event: { ...event, program: String(event.program) } });
  }
}

function pushLatest<Item>(items: Item[], item: Item, most: number): void {
  if (items.push(item) > most) items.shift();
}
