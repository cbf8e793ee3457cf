import { type Awaitable, andThen, orElse } from "../../core/awaitable.ts";
import { type Evaluation, populationOf } from "../../core/evaluation/evaluation.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { clipped } from "../../core/numbers.ts";
import { type Population, subset } from "../../core/population/population.ts";
import { type CaseChoice, oriented, type Problem } from "../../core/problem.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import {
  type PackedIndividuals,
  pack,
  packIndividuals,
  unpackIndividuals,
  unpackPrograms,
} from "../../core/program/pack.ts";
import { Random } from "../../core/random.ts";
import { evenlySpread } from "../../core/ranks.ts";
import { foundingTree } from "../../core/variation/random-trees.ts";
import { type EvaluationHost, HostLost } from "../evaluation/dispatcher.ts";
import type { EvaluationService } from "../evaluation/service.ts";
import type { Plan } from "../experiment/plan.ts";
import type { PackedBest } from "../protocol.ts";
import type { Progress, RunState, Snapshot } from "./run-state.ts";

/** Few, as fitness may be expensive: more than the least only while some primitive is in none of them. */
const PROBES = { least: 4, most: 12, deepest: 4 };
/** Of a checkpoint's individuals, besides its bests. */
const SAMPLED = 3;
/** Of a front and an archive, which may hold thousands. */
const CONFIRMED = 16;
const QUOTED_CHARACTERS = 120;

const OTHER_INPUTS = "a file that it reads or a package that it imports may differ, or it draws from Math.random";
const IMPURE =
  "Fitness must depend only on the program and the seed. Look for a function that changes its arguments or a case " +
  "(as reverse and sort do), data that changes during the run, and a use of Math.random or the clock";

/** A host has another problem than the run. */
export class ProblemMismatch extends InputError {}

interface Disagreement {
  readonly program: string;
  /** The objective or descriptor that differs, unless it is the fitness. */
  readonly column?: string;
  readonly expected: number;
  readonly found: number;
}

function spread(population: Population, count: number): PackedIndividuals {
  return packIndividuals(subset(population, evenlySpread(population.roots.length, count)));
}

function scoreIn({ column, expected, found }: Disagreement): string {
  return `${found}${column ? ` for ${column}` : ""}, not ${expected}`;
}

/** Fresh scorings, which show that a fitness is true, and that a host or a resumed run has the same problem. */
export class ProblemChecks {
  private readonly plan: Plan;
  private readonly service: EvaluationService;
  private known?: Awaitable<PackedIndividuals>;

  constructor(plan: Plan, service: EvaluationService, probes?: PackedIndividuals) {
    this.plan = plan;
    this.service = service;
    this.known = probes;
  }

  /** Small random programs with their fitness here. */
  probes(): Awaitable<PackedIndividuals> {
    this.known ??= this.scoreProbes();
    return this.known;
  }

  /** @param host Where the bests were scored, if not here. */
  confirm(
    { generation }: RunState,
    bests: readonly (PackedBest | PackedIndividuals)[],
    host?: string,
  ): Awaitable<void> {
    const choice = this.plan.problem.varies === "target" ? { generation } : undefined;
    return andThen(this.compare(bests, choice), (differing) => {
      if (!differing) return;
      const { program, column = "fitness", expected, found } = differing;
      const fault = `${host ?? "the run"} gave ${program} the ${column} ${expected}, but scored afresh it has ${found}`;
      throw new InputError(`${fault}. ${IMPURE}${host ? `. Or the problem differs there: ${OTHER_INPUTS}` : ""}`);
    });
  }

  /** A front and an archive as they may be reported: confirmed or, where each generation has its own cases, scored on all. */
  async confirmed(state: RunState, finalists: Population): Promise<Population> {
    const { problem } = this.plan;
    const { forest, roots } = finalists;
    if (problem.varies === "cases")
      return populationOf(problem, forest, roots, await this.service.afresh(pack(forest, roots)));
    await this.confirm(state, [spread(finalists, CONFIRMED)]);
    return finalists;
  }

  /** @param state Its best is a probe too, as it depends on more of the problem than random programs do. */
  async verifyHost(host: EvaluationHost, name: string, state?: RunState): Promise<void> {
    const probes = [await this.probes(), ...this.lasting(state ? [state.best] : [])];
    const differing = await orElse(
      () => this.compare(probes, undefined, host),
      (error) => {
        throw error instanceof HostLost
          ? error
          : new ProblemMismatch(`the problem fails on ${name}, though not here: ${messageOf(error)}`);
      },
    );
    if (!differing) return;
    throw new ProblemMismatch(
      `the problem differs on ${name}, where ${differing.program} scores ${scoreIn(differing)}: ${OTHER_INPUTS}`,
    );
  }

  async verifyResumed({ snapshot, probes }: Progress): Promise<void> {
    const differing = await this.compare([...(snapshot ? this.sampleOf(snapshot) : []), ...(probes ? [probes] : [])]);
    if (!differing) return;
    throw new InputError(
      `the problem has changed since the checkpoint, as ${differing.program} now scores ${scoreIn(differing)}: ${OTHER_INPUTS}`,
    );
  }

  private sampleOf({ state, shards }: Snapshot): (PackedBest | PackedIndividuals)[] {
    const { primitives, varies } = this.plan.problem;
    const sample = spread(unpackIndividuals(new Forest(primitives), shards[0].individuals), varies ? 0 : SAMPLED);
    return [...this.lasting([state.best, ...state.front]), sample];
  }

  /** A moving target's best has its fitness only in its own generation. */
  private lasting(bests: PackedBest[]): PackedBest[] {
    return this.plan.problem.varies === "target" ? [] : bests;
  }

  private scoreProbes(): Awaitable<PackedIndividuals> {
    const { problem, seed, demes } = this.plan;
    const forest = new Forest(problem.primitives);
    const random = new Random({ seed, purpose: "probes" });
    const unused = new Set(problem.primitives.all.keys());
    const drawn = new Set<Node>();
    for (let draw = 0; draw < PROBES.most && (drawn.size < PROBES.least || unused.size > 0); draw++) {
      const built = forest.count;
      drawn.add(foundingTree(forest, random, [2, PROBES.deepest], demes[0].breeding));
      for (let node = built; node < forest.count; node++) unused.delete(forest.symbol(node));
    }
    // A problem that throws is left to fail in the deme that meets the fault, which says more.
    const scored = orElse(
      () => this.service.afresh(pack(forest, [...drawn])),
      (): Evaluation[] => [],
    );
    return andThen(scored, (evaluations) => {
      const answered = [...evaluations.keys()].filter((place) => !evaluations[place].timedOut);
      const roots = Int32Array.from(drawn).subarray(0, evaluations.length);
      return packIndividuals(subset(populationOf(problem, forest, roots, evaluations), answered));
    });
  }

  /** The first program whose fresh fitness, or one of whose columns, is another. A scoring that is timed out says nothing either way. */
  private compare(
    groups: readonly (PackedIndividuals | PackedBest)[],
    choice?: CaseChoice,
    host?: EvaluationHost,
  ): Awaitable<Disagreement | undefined> {
    const { problem } = this.plan;
    const forest = new Forest(problem.primitives);
    const claims = new Map<Node, Pick<Population, "fitness" | "columns">>();
    for (const group of groups) {
      const packed = "program" in group ? { programs: group.program, fitness: Float64Array.of(group.fitness) } : group;
      const population = unpackIndividuals(forest, packed);
      for (const [place, root] of population.roots.entries()) claims.set(root, subset(population, [place]));
    }
    const [programs, claimed] = [pack(forest, [...claims.keys()]), [...claims.values()]];
    return andThen(this.service.afresh(programs, choice, host), (evaluations) => {
      for (const [place, evaluation] of evaluations.entries()) {
        const differing = differenceOf(problem, claimed[place], evaluation);
        if (!differing) continue;
        const text = String(unpackPrograms(problem.primitives, programs)[place]);
        return { ...differing, program: clipped(text, QUOTED_CHARACTERS) };
      }
      return undefined;
    });
  }
}

/** @param claim One individual. */
function differenceOf(
  problem: Problem,
  { fitness: [claimed], columns = [] }: Pick<Population, "fitness" | "columns">,
  fresh: Evaluation,
): Omit<Disagreement, "program"> | undefined {
  if (fresh.timedOut || (problem.timeLimit !== undefined && claimed === Number.POSITIVE_INFINITY)) return undefined;
  if (fresh.fitness !== claimed)
    return { expected: oriented(problem, claimed), found: oriented(problem, fresh.fitness) };
  for (const { name, values } of columns) {
    const found = fresh.columns?.[name] ?? [];
    const slot = found.findIndex((value, slot) => value !== values[slot] && !Object.is(value, values[slot]));
    if (slot >= 0) return { column: name, expected: values[slot], found: found[slot] };
  }
  return undefined;
}
