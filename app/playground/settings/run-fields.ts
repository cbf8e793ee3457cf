import { InputError } from "../../../core/input-error.ts";
import { configurationOf, type Role } from "../../../core/parts/part.ts";
import { antFlags, builtInProblem, PROBLEM_NAMES } from "../../cli/flags/built-in-problem.ts";
import { settingFlags } from "../../cli/flags/experiment.ts";
import type { FlagGroup } from "../../cli/flags/flag.ts";
import { choicesOf } from "../../cli/flags/parts.ts";
import { type Choice, type Field, fieldsOf, type Section, type Settings } from "./field.ts";

export const RUN_GROUPS: readonly FlagGroup[] = [antFlags, ...settingFlags];
const field = fieldsOf(RUN_GROUPS);

const PROBLEMS = {
  ant: "Santa Fe ant",
  parity4: "Even parity, 4 bits",
  parity5: "Even parity, 5 bits",
  parity7: "Even parity, 7 bits",
  mux6: "Multiplexer, 6 inputs",
  mux11: "Multiplexer, 11 inputs",
  koza1: "Koza's quartic",
  quartic: "Quartic on whole numbers",
};

const problem: Field = {
  name: "problem",
  label: "Problem",
  flag: {
    help: "what the programs must do",
    required: true,
    read(name) {
      const create = builtInProblem(name);
      if (!create) throw new InputError(`unknown problem "${name}"; name one of ${PROBLEM_NAMES}`);
      return create;
    },
  },
  choices: Object.entries(PROBLEMS).map(([value, label]) => ({
    value,
    label,
    description: configurationOf(builtInProblem(value)?.({}) ?? {})?.factory.description,
  })),
};

const MODELS: readonly Choice[] = [
  { value: "islands", label: "islands" },
  { value: "cellular", label: "a grid" },
  { value: "panmictic", label: "one deme" },
];

function part(name: string, label: string, role: Role, more: Partial<Field> = {}): Field {
  const choices = Object.entries(choicesOf(role)).map(([value, { description }]) => ({
    value,
    label: value,
    description,
  }));
  return field(name, label, { choices, role, ...more });
}

const brief = { brief: true };
const onIslands = { applies: ({ model }: Settings): boolean => model === "islands" };
const onGrid = { applies: ({ model }: Settings): boolean => model === "cellular" };
/** After a colon, these flags take an operator's weight and not its options. */
const withoutOptions = { role: undefined };

/** The flags of `skerry run` that name no file, and that do not make a result depend on the clock. */
export const RUN_SECTIONS: readonly Section[] = [
  {
    title: "The run",
    fields: [
      problem,
      field("preset", "Preset", brief),
      field("seed", "Seed", brief),
      field("population", "Population", brief),
      field("generations", "Generations", brief),
    ],
  },
  {
    title: "The model",
    fields: [
      field("model", "Model", { choices: MODELS, ...brief }),
      field("islands", "Islands", { ...onIslands, ...brief }),

      part("topology", "Topology", "topology", onIslands),
      field("migrateEvery", "Migrate every", onIslands),
      field("migrationRate", "Migration rate", onIslands),
      part("send", "Who leaves", "emigration", onIslands),
      part("replace", "Whom they replace", "immigration", onIslands),
      field("grid", "Grid", { ...onGrid, ...brief }),
      field("neighborhood", "Neighbourhood", onGrid),
      part("replacement", "Replacement", "replacement", onGrid),
    ],
  },
  {
    title: "Breeding",
    folded: true,
    fields: [
      part("selection", "Selection", "selection"),
      part("crossoverKind", "Crossover", "crossover", withoutOptions),
      part("mutationKind", "Mutation", "mutation", withoutOptions),
      field("crossover", "Crossover rate", brief),
      field("mutation", "Mutation rate", brief),
      field("maxDepth", "Depth limit", brief),
      field("maxSize", "Size limit", brief),
      field("initialDepth", "Initial depths"),
      field("elite", "Elite"),
    ],
  },
  {
    title: "More",
    folded: true,
    fields: [
      part("controllers", "Controller", "controller"),

      field("evaluations", "Budget"),
      field("stopStagnant", "Stop when stagnant"),
      field("steps", "Ant's steps", { applies: ({ problem }) => problem === "ant" }),
      field("earlyStop", "Go on after it is solved"),
      field("shrink", "Do not shrink the best"),
      field("measures", "Measures"),
    ],
  },
];

export const RUN_FIELDS = RUN_SECTIONS.flatMap(({ fields }) => fields);
