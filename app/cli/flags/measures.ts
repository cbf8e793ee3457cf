import type { Experiment } from "../../../actors/experiment/experiment.ts";
import { type Plan, planOf } from "../../../actors/experiment/plan.ts";
import { MAX_CASE_VALUES } from "../../../core/evaluation/cases.ts";
import type { Problem } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import { Random } from "../../../core/random.ts";
import { foundingTree } from "../../../core/variation/random-trees.ts";
import type { Measure } from "../../../metrics/measure.ts";
import { paperMeasureFactories } from "../../../metrics/measures/paper-measures.ts";
import { parseSchema, schemaMatches } from "../../../metrics/measures/survey/schema.ts";
import { surveyMeasures } from "../../../metrics/measures/survey/survey-measures.ts";
import { choose } from "./choices.ts";
import { flagGroup, type Given, list, texts } from "./flag.ts";
import { choicesOf } from "./parts.ts";

const each = Object.values(choicesOf<Measure>("measure")).map((create) => create());
const BY_NAME = Object.fromEntries(each.map((measure) => [measure.name, measure]));
const papers = paperMeasureFactories.map(({ kind }) => BY_NAME[kind]);
const all = [...new Set([...papers, ...surveyMeasures().map(({ name }) => BY_NAME[name]), ...each])];
const CHOICES = { papers, all, none: [], ...BY_NAME };

export const measureFlags = flagGroup({
  heading: "Measures",
  calls: ["evolve"],
  flags: {
    measures: { ...list, choices: Object.keys(CHOICES), help: "any of", default: "papers" },
    schema: {
      ...texts("<pattern>"),
      help: 'also count the programs that contain this, with _ for any subtree, as in "(progn2 move _)"; may be repeated',
    },
  },
});

export type MeasureFlags = Given<typeof measureFlags>;

export function measureNamed(name: string): Measure {
  return choose("measure", name, BY_NAME);
}

/** Those that the flags name or, failing that, the experiment's own or the papers'; and then one for each schema. */
export function measuresFrom({ measures, schema = [] }: MeasureFlags, experiment: Experiment): Measure[] {
  const named = measures || !experiment.measures ? measuresNamed(measures ?? ["papers"], experiment) : undefined;
  const schemas = schema.map((pattern, index) => schemaMeasure(experiment.problem, pattern, index));
  return [...(named ?? experiment.measures ?? []), ...schemas];
}

/** A group leaves out the measures that the model or the problem cannot have, whereas naming one of those is an error. */
function measuresNamed(names: readonly string[], experiment: Experiment): Measure[] {
  const measures = names.flatMap((name) => {
    const chosen = choose<Measure | readonly Measure[]>("measure", name, CHOICES);
    return "name" in chosen ? chosen : possibleIn(planOf({ ...experiment, measures: [] }), chosen);
  });
  return [...new Set(measures)];
}

function possibleIn(plan: Plan, group: readonly Measure[]): Measure[] {
  const hasGrid = plan.demes.some(({ grid }) => grid);
  const hasCases = group.some(({ needs }) => needs?.includes("cases")) && casesFit(plan);
  return group.filter(
    ({ needs = [], fault }) =>
      (hasGrid || !needs.includes("neighbors")) && (hasCases || !needs.includes("cases")) && !fault?.(plan),
  );
}

/** Judged by the whole population, so that the same measures are taken however it is cut. */
function casesFit({ problem, seed, population, demes: [{ breeding }] }: Plan): boolean {
  if (!problem.cases) return false;
  if (problem.caseCount) return population * problem.caseCount <= MAX_CASE_VALUES;
  const forest = new Forest(problem.primitives);
  const program = foundingTree(forest, new Random({ seed, purpose: "counting cases" }), [1, 2], breeding);
  const [errors] = problem.cases(forest, seed).errors(Int32Array.of(program));
  return population * errors.length <= MAX_CASE_VALUES;
}

function schemaMeasure({ primitives }: Problem, pattern: string, index: number): Measure {
  // A measure cannot fail a run, so a mistyped pattern is caught here.
  parseSchema(primitives, pattern);
  return schemaMatches({ pattern, name: index === 0 ? undefined : `schemaMatches${index + 1}` });
}
