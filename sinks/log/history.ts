import { MOST_CELLS } from "./heat-layer.ts";
import { demeCount } from "./layout.ts";
import type { LogEvent, Logged } from "./log-event.ts";
import { type Stamped, Thinned } from "./thinned.ts";

const MOST_GENERATIONS = 2048;
const MOST_DEME_EVENTS = 32_768;
const MOST_PICTURES = 384;
const MOST_PICTURED_CELLS = 6_000_000;
const MOST_NOTICES = 20;
const MOST_RUNS = 50;
const MOST_BYTES = 64e6;
const BYTES_PER_EVENT = 400;
const BYTES_PER_PORTRAIT = 20_000;

type Replaced = "placement" | "actors" | "result" | "failure";

/** What is kept of one run. */
export class RunHistory {
  readonly start: Logged<"start">;
  readonly generations = new Thinned<Logged<"generation">>(MOST_GENERATIONS, 32);
  readonly demes: Thinned<Logged<"deme">>;
  readonly migrations: Thinned<Logged<"migration">>;
  readonly commands = new Thinned<Logged<"command">>(MOST_GENERATIONS, 32, 64);
  readonly bests = new Thinned<Logged<"best">>(64, 64);
  readonly portraits = new Thinned<Logged<"portrait">>(64, 64);
  readonly grids: Thinned<Logged<"grids">>;
  readonly notices: Stamped<Logged<"notice">>[] = [];
  private readonly singles = new Map<"start" | Replaced, Stamped<LogEvent>>();

  constructor(stamp: number, start: Logged<"start">) {
    const demes = demeCount(start.settings);
    const cells = Math.min(start.settings.population, MOST_CELLS);
    const rows = Math.max(16, Math.min(MOST_GENERATIONS, MOST_DEME_EVENTS / demes));
    const pictures = Math.min(MOST_PICTURES, MOST_PICTURED_CELLS / cells);
    this.start = start;
    this.singles.set("start", { stamp, event: start });
    this.demes = new Thinned(rows, Math.ceil(rows / 64), demes);
    this.migrations = new Thinned(rows / 8, Math.ceil(rows / 64), Math.max(256, 8 * demes));
    this.grids = new Thinned(pictures, Math.ceil(pictures / 6));
  }

  get ended(): boolean {
    return this.singles.has("result") || this.singles.has("failure");
  }

  /** A rough measure of the memory that it takes. */
  get bytes(): number {
    const { generations, demes, portraits, grids, start } = this;
    const figures = generations.size + demes.size * demeCount(start.settings);
    const pictured = 2 * grids.size * (grids.last?.fitness.cells.length ?? 0);
    return BYTES_PER_EVENT * figures + BYTES_PER_PORTRAIT * portraits.size + pictured;
  }

  latest<Type extends Replaced>(type: Type): Logged<Type> | undefined {
    return this.singles.get(type)?.event as Logged<Type> | undefined;
  }

  add(stamp: number, event: LogEvent): void {
    if (event.type === "generation") this.generations.add({ stamp, event });
    else if (event.type === "deme") this.demes.add({ stamp, event });
    else if (event.type === "migration") this.migrations.add({ stamp, event });
    else if (event.type === "best") this.bests.add({ stamp, event });
    else if (event.type === "portrait") this.portraits.add({ stamp, event });
    else if (event.type === "grids") this.grids.add({ stamp, event });
    else if (event.type === "command") this.commands.add({ stamp, event });
    else if (event.type !== "notice") this.singles.set(event.type, { stamp, event });
    else if (this.notices.push({ stamp, event }) > MOST_NOTICES) this.notices.shift();
  }

  since(stamp: number): Stamped<LogEvent>[] {
    const { generations, demes, migrations, commands, bests, portraits, grids } = this;
    const series = [generations, demes, migrations, commands, bests, portraits, grids];
    const others = [...this.singles.values(), ...this.notices].filter((item) => item.stamp > stamp);
    return others.concat(...series.map((events) => events.since(stamp)));
  }
}

/** A bounded record of a log, from which each viewer reads on at its own speed. The page keeps a copy. */
export class History {
  readonly runs = new Map<number, RunHistory>();
  /** Of the latest event. */
  stamp = 0;

  add(event: LogEvent): void {
    this.stamp++;
    if (event.type === "start") {
      this.makeRoom();
      this.runs.set(event.run, new RunHistory(this.stamp, event));
    } else {
      this.runs.get(event.run)?.add(this.stamp, event);
    }
  }

  /** What is left of the events after this stamp, in their order. */
  since(stamp: number): Stamped<LogEvent>[] {
    if (stamp >= this.stamp) return [];
    return [...this.runs.values()].flatMap((run) => run.since(stamp)).sort((a, b) => a.stamp - b.stamp);
  }

  /** Forgets the oldest runs, those that have ended first. */
  private makeRoom(): void {
    const runs = [...this.runs.values()].sort((a, b) => Number(b.ended) - Number(a.ended));
    let bytes = runs.reduce((sum, run) => sum + run.bytes, 0);
    for (const run of runs) {
      if (this.runs.size < MOST_RUNS && (bytes < MOST_BYTES || !run.ended)) return;
      this.runs.delete(run.start.run);
      bytes -= run.bytes;
    }
  }
}
