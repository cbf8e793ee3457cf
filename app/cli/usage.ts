import { USUAL_PORT } from "../dashboard/port.ts";
import { type FlagGroup, number, text } from "./flags/flag.ts";
import { addressFlags, outputFlags } from "./flags/output.ts";

/** What a command needs the engine for. It is loaded only for the command that is called, so that --help is quick. */
interface Details {
  /** A line of help for each argument. */
  readonly about: readonly string[];
  readonly flags?: readonly FlagGroup[];
}

interface Usage {
  readonly summary: string;
  readonly examples: readonly string[];
  details(): Promise<Details>;
  action(): Promise<(...given: never[]) => Promise<void>>;
}

const placement = () => import("./flags/placement.ts");
const MODEL_FILE = "a file from skerry fit --save";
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
    async details() {
      const { PROBLEM_NAMES } = await import("./flags/problem.ts");
      const { experimentFlags } = await import("./flags/experiment.ts");
      const { threadFlags, natsFlags } = await placement();
      const checkpoint = { ...text("<dir>"), help: "keep a checkpoint there, for skerry resume" };
      const saving = { heading: "Checkpoints", calls: ["evolve"], flags: { checkpoint, checkpointEvery } };
      return {
        about: [`${PROBLEM_NAMES}, a table.csv, or an experiment.ts`],
        flags: [...experimentFlags, threadFlags, natsFlags, saving, ...outputFlags],
      };
    },
    action: async () => (await import("./commands/run.ts")).runCommand,
  },
  "resume <dir>": {
    summary: "continue a run from its checkpoint",
    examples: ["resume saved --threads 4"],
    async details() {
      const { threadFlags, natsFlags } = await placement();
      return {
        about: ["the folder that was given to --checkpoint"],
        flags: [{ calls: ["resume"], flags: { checkpointEvery } }, threadFlags, natsFlags, ...outputFlags],
      };
    },
    action: async () => (await import("./commands/resume.ts")).resumeCommand,
  },
  "score <problem> <program>": {
    summary: "print the fitness of one program",
    examples: ['score ant "(if-food-ahead move (progn2 left move))"'],
    async details() {
      const { antFlags, tableFlags } = await import("./flags/problem.ts");
      const seed = { ...number, help: "the run's seed, for a problem that draws its cases from it" };
      return {
        about: ["as for skerry run", "an s-expression, or - to read one from standard input"],
        flags: [{ calls: ["score"], flags: { seed } }, antFlags, tableFlags],
      };
    },
    action: async () => (await import("./commands/score.ts")).scoreCommand,
  },
  "fit <table>": {
    summary: "find a short formula for one column of a table",
    examples: [
      "fit planets.csv --target period --save kepler.json",
      "fit sales.csv --target revenue --seconds 60 --max-size 20 --functions +,-,*,/,log",
    ],
    details: async () => ({
      about: ["a file of values separated by commas, semicolons or tabs, with a header"],
      flags: (await import("./flags/fit.ts")).fitFlags,
    }),
    action: async () => (await import("./commands/fit.ts")).fitCommand,
  },
  "predict <model> <table>": {
    summary: "print a saved formula's prediction for each row of a table",
    examples: ["predict kepler.json asteroids.csv > periods.csv"],
    details: async () => ({ about: [MODEL_FILE, "with the columns that the formula reads, in any order"] }),
    action: async () => (await import("./commands/predict.ts")).predictCommand,
  },
  "export <model>": {
    summary: "print a saved formula as JavaScript, Python or LaTeX",
    examples: ["export kepler.json --to python > kepler.py"],
    async details() {
      const { EXPORT_LANGUAGES: choices } = await import("../../fit/export/export.ts");
      const to = { ...text("<language>"), choices, required: true, help: "one of" };
      return { about: [MODEL_FILE], flags: [{ flags: { to } }] };
    },
    async action() {
      const { exportCommand } = await import("./commands/export.ts");
      return (model: string, { to }: { to: string }) => exportCommand(model, to);
    },
  },
  "study <study>": {
    summary: "make many runs and report their statistics: either paper's, or a sweep of your own",
    examples: [
      "study burke --out burke",
      "study folino --out folino --runs 20",
      "study sweep.ts --out sweep --nats nats://localhost:4222",
    ],
    details: async () => ({
      about: ["burke, folino, or a study.ts"],
      flags: (await import("./flags/study.ts")).studyFlags,
    }),
    action: async () => (await import("./commands/study.ts")).studyCommand,
  },
  "watch [logs...]": {
    summary: "open the dashboard on saved --json output, or on the runs of a NATS server",
    examples: [
      "watch run.jsonl",
      "watch islands.jsonl cellular.jsonl --port 8000",
      "watch --nats nats://localhost:4222",
    ],
    async details() {
      const port = { ...number, help: "0 takes any free one", default: `${USUAL_PORT}` };
      return {
        about: ["files that --json wrote, or - for standard input"],
        flags: [{ flags: { port } }, addressFlags, (await placement()).natsFlags],
      };
    },
    action: async () => (await import("./commands/watch.ts")).watchCommand,
  },
  "worker [modules...]": {
    summary: "lend this machine's cores to the runs on a NATS server",
    examples: ["worker --nats nats://localhost:4222", "worker --nats tls://hub --threads 8 experiment.ts"],
    async details() {
      const threads = { ...number, help: "how many it offers each run", default: "this machine's cores" };
      return {
        about: ["experiments and studies with code of their own; it never loads any other"],
        flags: [{ calls: ["run"], flags: { threads } }, (await placement()).natsFlags],
      };
    },
    action: async () => (await import("./commands/worker.ts")).workerCommand,
  },
};
