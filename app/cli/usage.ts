import { USUAL_PORT } from "../dashboard/port.ts";
import { PLAYGROUND_PORT } from "../playground/port.ts";
import { nameAmong } from "./flags/choices.ts";
import { type FlagGroup, number, text, withFullHelp } from "./flags/flag.ts";
import { addressFlags, outputFlags, watchFlags } from "./flags/output.ts";
import { fileFlags } from "./flags/tables/table-flags.ts";

/** What needs the engine is loaded only for the command that is called. */
interface Usage {
  readonly summary: string;
  /** A line of help for each argument. */
  readonly about: readonly (string | (() => Promise<string>))[];
  readonly examples: readonly string[];
  flags(): Promise<readonly FlagGroup[]>;
  action(): Promise<(...given: never[]) => Promise<void>>;
}

export interface CommandSyntax {
  readonly about: readonly string[];
  readonly groups: readonly FlagGroup[];
}

/** The build stores each command's in help.json, less the functions, so that its help needs no engine. */
export async function syntaxOf({ about, flags }: Usage): Promise<CommandSyntax> {
  const lines = await Promise.all(about.map((line) => (typeof line === "string" ? line : line())));
  return { about: lines, groups: (await flags()).map(withFullHelp) };
}

const placement = () => import("./flags/placement.ts");
const problem = () => import("./flags/problem.ts");
const MODEL_FILE = "a file from skerry fit --save";
const sizeFlags = {
  calls: ["loadModel"],
  flags: { size: { ...number, help: "use the largest saved formula of at most n nodes", default: "the choice" } },
};
const checkpoint = { ...text("<dir>"), help: "keep a checkpoint there, for skerry resume" };
const checkpointEvery = { ...number, help: "generations between checkpoints", default: "every few seconds" };

/** The commands, each under its name and arguments. */
export const COMMANDS: Readonly<Record<string, Usage>> = {
  "run <problem>": {
    summary: "evolve programs for a problem, a table or an experiment of your own",
    examples: [
      "run ant --steps 600 --seed 1",
      "run parity5 --model cellular --replacement greedy",
      "run koza1 --preset burke --runs 50 --json > runs.jsonl",
      "run sales.csv --target revenue --functions +,-,*,/,log --constants",
      "run mux11 --population 4000 --islands 8 --topology ring --threads 4",
      "run experiment.ts --checkpoint saved",
    ],
    about: [
      async () => `${(await import("./flags/built-in-problem.ts")).PROBLEM_NAMES}, a table.csv, or an experiment.ts`,
    ],
    flags: async () => [
      ...(await problem()).experimentFlags,
      ...(await placement()).placementFlags,
      { heading: "Checkpoints", calls: ["evolve"], flags: { checkpoint, checkpointEvery } },
      ...outputFlags,
    ],
    action: async () => (await import("./commands/run.ts")).runCommand,
  },
  "resume <dir>": {
    summary: "continue a run from its checkpoint",
    examples: ["resume saved --threads 4"],
    about: ["the folder that was given to --checkpoint"],
    flags: async () => [
      { calls: ["resume"], flags: { checkpointEvery } },
      ...(await placement()).placementFlags,
      ...outputFlags,
    ],
    action: async () => (await import("./commands/resume.ts")).resumeCommand,
  },
  "score <problem> <program>": {
    summary: "print the fitness of one program",
    examples: ['score ant "(if-food-ahead move (progn2 left move))"'],
    about: ["as for skerry run", "an s-expression, or - to read one from standard input"],
    async flags() {
      const seed = { ...number, help: "the run's seed, for a problem that draws its cases from it" };
      return [{ calls: ["score"], flags: { seed } }, ...(await problem()).problemFlags];
    },
    action: async () => (await import("./commands/program.ts")).scoreCommand,
  },
  "source <problem> <program>": {
    summary: "print one program as a JavaScript module",
    examples: ['source quartic "(+ x (* x x))" > winner.mjs'],
    about: ["as for skerry run", "an s-expression, or - to read one from standard input"],
    flags: async () => (await problem()).problemFlags,
    action: async () => (await import("./commands/program.ts")).sourceCommand,
  },
  "fit <table>": {
    summary: "find a short formula for one column of a table",
    examples: [
      "fit planets.csv --target period --save kepler.json --report kepler.html",
      "fit trial.xlsx --target cured --ignore ward,notes --test later.csv",
      "fit sales.csv --target revenue --seconds 60 --max-size 20 --functions +,-,*,/,log",
    ],
    about: ["separated values with a header, the same as .gz, or an .xlsx workbook"],
    flags: async () => [
      ...(await import("./flags/fit.ts")).fitFlags,
      ...(await placement()).placementFlags,
      ...watchFlags,
    ],
    action: async () => (await import("./commands/fit.ts")).fitCommand,
  },
  "predict <model> <table>": {
    summary: "print a saved formula's prediction for each row of a table",
    examples: ["predict kepler.json asteroids.csv > periods.csv"],
    about: [MODEL_FILE, "with the columns that the formula reads, in any order"],
    flags: async () => [sizeFlags, fileFlags],
    action: async () => (await import("./commands/predict.ts")).predictCommand,
  },
  "export <model>": {
    summary: "print a saved formula as code, for a spreadsheet or in LaTeX",
    examples: ["export kepler.json --to python > kepler.py"],
    about: [MODEL_FILE],
    async flags() {
      const { EXPORT_LANGUAGES: choices } = await import("../../fit/export/export.ts");
      return [
        {
          flags: {
            to: { ...nameAmong("language", choices), placeholder: "<language>", required: true, help: "one of" },
          },
        },
        sizeFlags,
      ];
    },
    action: async () => (await import("./commands/export.ts")).exportCommand,
  },
  "study <study>": {
    summary: "make many runs and report their statistics: either paper's, or a sweep of your own",
    examples: [
      "study burke --out burke",
      "study folino --out folino --runs 20",
      "study sweep.ts --out sweep --nats nats://localhost:4222",
    ],
    about: ["burke, folino, or a study.ts"],
    flags: async () => (await import("./flags/study.ts")).studyFlags,
    action: async () => (await import("./commands/study.ts")).studyCommand,
  },
  "watch [logs...]": {
    summary: "open the dashboard on saved --json output, or on the runs of a NATS server",
    examples: [
      "watch run.jsonl",
      "watch islands.jsonl cellular.jsonl --port 8000",
      "watch --nats nats://localhost:4222",
    ],
    about: ["files that --json wrote, or - for standard input"],
    async flags() {
      const port = { ...number, help: "0 takes any free one", default: `${USUAL_PORT}` };
      return [{ calls: ["openDashboard"], flags: { port } }, addressFlags, (await placement()).natsFlags];
    },
    action: async () => (await import("./commands/watch.ts")).watchCommand,
  },
  playground: {
    summary: "try Skerry on a page, where it runs in the browser itself",
    examples: ["playground", "playground --out site"],
    about: [],
    async flags() {
      const port = { ...number, help: "0 takes any free one", default: `${PLAYGROUND_PORT}` };
      const out = { ...text("<dir>"), help: "write it there as a static site, and serve nothing" };
      const force = { help: "replace files there that have the name of one of its own and hold something else" };
      return [{ calls: ["playground"], flags: { port, out, force } }];
    },
    action: async () => (await import("./commands/playground.ts")).playgroundCommand,
  },
  "worker [modules...]": {
    summary: "lend this machine's cores to the runs on a NATS server",
    examples: ["worker --nats nats://localhost:4222", "worker --nats tls://hub --threads 8 experiment.ts"],
    about: ["experiments and studies with code of their own; it never loads any other"],
    async flags() {
      const threads = { ...number, help: "how many it offers each run", default: "this machine's cores" };
      return [{ calls: ["startWorker"], flags: { threads } }, (await placement()).natsFlags];
    },
    action: async () => (await import("./commands/worker.ts")).workerCommand,
  },
};
