import { runResults, total } from "./command.ts";

const REPEATS = Number(process.env.REPEATS ?? 3);

export const LONG_RUNS = {
  "8 islands": "ant --islands 8 --population 16000 --generations 100 --no-early-stop --seed 1",
  "a 120 × 100 grid": "ant --grid 120x100 --generations 80 --no-early-stop --seed 1",
};

export async function secondsOf(args: string): Promise<number> {
  return total(await runResults(args), "seconds");
}

/** Takes some timings in turn, several times over, and gives the round whose ratio of the first two is the median. */
export async function medianRound(round: (repeat: number) => Promise<number[]>): Promise<number[]> {
  const rounds: number[][] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) rounds.push(await round(repeat));
  return rounds.sort((a, b) => a[0] / a[1] - b[0] / b[1])[REPEATS >> 1];
}
