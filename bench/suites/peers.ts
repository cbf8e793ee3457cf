// Six workloads through the real command, on one thread, against stated figures for ECJ and Operon.
import { runResults, scratchFolder, total } from "../command.ts";
import { writeFriedman } from "../tables.ts";
import { yardstick } from "../yardstick.ts";

interface Workload {
  readonly name: string;
  readonly args: string;
  readonly runs: number;
  readonly target: number;
  readonly peer: string;
  /** The peer's individuals, or with `cases` its node-cases, in the time of one yardstick on its machine. */
  readonly rate: number;
  readonly cases?: number;
  readonly rateInDoubles?: number;
  readonly peerMeanSize?: number;
}

const friedman = `${writeFriedman(scratchFolder(), 10_000)} --target y --population 1000 --generations 20`;
const ECJ = "ECJ";
const OPERON = "Operon, single precision";
const WORKLOADS: readonly Workload[] = [
  {
    name: "ant",
    args: "ant --steps 600 --population 1000 --generations 50",
    runs: 20,
    target: 8,
    peer: ECJ,
    rate: 8600,
  },
  { name: "parity5", args: "parity5 --population 500 --generations 50", runs: 60, target: 25, peer: ECJ, rate: 6500 },
  { name: "mux11", args: "mux11 --population 4000 --generations 50", runs: 10, target: 25, peer: ECJ, rate: 4200 },
  {
    name: "quartic",
    args: "quartic --population 250 --generations 50",
    runs: 40,
    target: 8,
    peer: OPERON,
    rate: 3.5e8,
    cases: 1000,
    peerMeanSize: 14,
  },
  {
    name: "friedman-arithmetic",
    args: `${friedman} --functions +,-,*,/`,
    runs: 12,
    target: 3,
    peer: OPERON,
    rate: 4050,
    rateInDoubles: 2110,
    peerMeanSize: 29,
  },
  {
    name: "friedman-full",
    args: `${friedman} --functions +,-,*,/,sin,cos,exp,log --constants`,
    runs: 12,
    target: 2,
    peer: OPERON,
    rate: 3050,
    rateInDoubles: 1050,
    peerMeanSize: 27,
  },
];

const rows: Record<string, Record<string, string | number>> = {};
for (const { name, args, runs, target, peer, rate, cases, rateInDoubles, peerMeanSize } of WORKLOADS) {
  const warmUp = Math.ceil(runs / 3);
  const before = yardstick();
  const common = `--model panmictic --threads 1 --measures none --no-early-stop --seed 1 --runs ${warmUp + runs}`;
  const all = await runResults(`${args} ${common}`);
  const results = all.slice(warmUp);
  // Noise only ever lengthens a yardstick, which would flatter us, so the shorter one counts.
  const yardsticks = total(results, "seconds") / Math.min(before, yardstick());
  const [individuals, nodes] = [total(results, "individuals"), total(results, "nodes")];
  const ratio = (cases ? nodes * cases : individuals) / yardsticks / rate;
  rows[name] = {
    "individuals/s": Math.round(individuals / total(results, "seconds")),
    "mean size": `${Math.round(nodes / individuals)}${peerMeanSize ? ` (peer ${peerMeanSize})` : ""}`,
    peer,
    ratio: `${ratio.toFixed(1)}× in ${cases ? "node-cases" : "individuals"}`,
    target: `${target}× ${ratio >= target ? "met" : "missed"}`,
    "first run's rate": `${Math.round((100 * total(results, "seconds")) / runs / all[0].seconds)}%`,
    ...(rateInDoubles && { "against its doubles": `${(individuals / yardsticks / rateInDoubles).toFixed(1)}×` }),
  };
}
console.table(rows);
