import { type Experiment, evolve } from "skerry";
import { yardstick } from "../yardstick.ts";

/** Times are scaled to a machine on which the yardstick takes this long, as the peers' figures are. */
const REFERENCE_YARDSTICK = 0.08;
export const slowness = yardstick() / REFERENCE_YARDSTICK;

function scaledSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6 / slowness;
}

export interface Trials {
  runs: number;
  seconds: number;
  evaluations: number;
  /** Of the solutions. */
  readonly sizes: number[];
  /** Of the runs that failed. */
  readonly bests: number[];
}

export const median = (values: readonly number[]): number | undefined =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs with the seeds from 1 on one thread, each until it ends or has had `limit` scaled seconds of processor time. */
export async function trials(experiment: Experiment, runs: number, limit: number): Promise<Trials> {
  const found: Trials = { runs, seconds: 0, evaluations: 0, sizes: [], bests: [] };
  for (let seed = 1; seed <= runs; seed++) {
    const start = scaledSeconds();
    const run = evolve({ ...experiment, seed, threads: 1 });
    run.generations$.subscribe(
      ({ generation }) => generation % 4 === 0 && scaledSeconds() - start > limit && run.abort(),
    );
    const { solved, best, evaluations } = await run.result;
    found.seconds += scaledSeconds() - start;
    found.evaluations += evaluations;
    if (solved) found.sizes.push(best.program.size);
    else found.bests.push(best.fitness);
  }
  return found;
}

export function together(all: readonly Trials[]): Trials {
  const sum = (field: "runs" | "seconds" | "evaluations"): number => all.reduce((total, one) => total + one[field], 0);
  const sizes = all.flatMap((one) => one.sizes);
  return { runs: sum("runs"), seconds: sum("seconds"), evaluations: sum("evaluations"), sizes, bests: [] };
}

/** Failed runs count toward the cost of a solution. */
export function report(name: string, { runs, seconds, evaluations, sizes, bests }: Trials): void {
  const solved = sizes.length;
  const cost = `${(seconds / solved).toFixed(2)} s and ${Math.round(evaluations / solved)} evaluations each, median size ${median(sizes)}`;
  const failed = bests.length > 0 ? `; the others' median fitness ${median(bests)?.toPrecision(3)}` : "";
  console.log(`${name.padEnd(24)} solved ${solved} of ${runs}${solved > 0 ? `, ${cost}` : ""}${failed}`);
}
