import { type Awaitable, andThen, orElse } from "../../core/awaitable.ts";
import type { Evaluation } from "../../core/evaluation/evaluation.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { type CaseChoice, oriented } from "../../core/problem.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import { type PackedIndividuals, pack, unpack, unpackPrograms } from "../../core/program/pack.ts";
import { Random } from "../../core/random.ts";
import { foundingTree } from "../../core/variation/random-trees.ts";
import { type EvaluationHost, HostLost } from "../evaluation/dispatcher.ts";
import type { EvaluationService } from "../evaluation/service.ts";
import type { Plan } from "../experiment/plan.ts";
import type { PackedBest } from "../protocol.ts";
import type { Progress, RunState } from "./run-state.ts";

/** Few, as fitness may be expensive: more than the least only while some primitive is in none of them. */
const PROBES = { least: 4, most: 12, deepest: 4 };
/** Of a checkpoint's individuals, besides its bests. */
const SAMPLED = 3;
const QUOTED_CHARACTERS = 120;

const OTHER_INPUTS = "a file that it reads or a package that it imports may differ, or it draws from Math.random";
const IMPURE =
  "Fitness must depend only on the program and the seed. Look for a function that changes its arguments or a case " +
  "(as reverse and sort do), data that changes during the run, and a use of Math.random or the clock";

/** A host has another problem than the run. */
export class ProblemMismatch extends InputError {}

interface Disagreement {
  readonly program: string;
  readonly expected: number;
  readonly found: number;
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
  confirm({ generation }: RunState, bests: readonly PackedBest[], host?: string): Awaitable<void> {
    const choice = this.plan.problem.varies === "target" ? { generation } : undefined;
    return andThen(this.compare(bests, choice), (differing) => {
      if (!differing) return;
      const { program, expected, found } = differing;
      const fault = `${host ?? "the run"} gave ${program} the fitness ${expected}, but scored afresh it has ${found}`;
      throw new InputError(`${fault}. ${IMPURE}${host ? `. Or the problem differs there: ${OTHER_INPUTS}` : ""}`);
    });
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
    const { program, expected, found } = differing;
    throw new ProblemMismatch(
      `the problem differs on ${name}, where ${program} scores ${found}, not ${expected}: ${OTHER_INPUTS}`,
    );
  }

  async verifyResumed({ snapshot: { state, shards }, probes }: Progress): Promise<void> {
    const { primitives, varies } = this.plan.problem;
    const { programs, fitness } = shards[0].individuals;
    const forest = new Forest(primitives);
    const roots = unpack(forest, programs);
    const places = Array.from({ length: varies ? 0 : SAMPLED }, (_, index) =>
      Math.floor((index * roots.length) / SAMPLED),
    );
    const sample = places.map((place) => ({ program: pack(forest, [roots[place]]), fitness: fitness[place] }));
    const differing = await this.compare([
      ...this.lasting([state.best, ...state.front]),
      ...sample,
      ...(probes ? [probes] : []),
    ]);
    if (!differing) return;
    const { program, expected, found } = differing;
    throw new InputError(
      `the problem has changed since the checkpoint, as ${program} now scores ${found}, not ${expected}: ${OTHER_INPUTS}`,
    );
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
      const roots = [...drawn];
      return {
        programs: pack(
          forest,
          answered.map((place) => roots[place]),
        ),
        fitness: Float64Array.from(answered, (place) => evaluations[place].fitness),
      };
    });
  }

  /** The first program whose fresh fitness is another. A scoring that is timed out says nothing either way. */
  private compare(
    groups: readonly (PackedIndividuals | PackedBest)[],
    choice?: CaseChoice,
    host?: EvaluationHost,
  ): Awaitable<Disagreement | undefined> {
    const { problem } = this.plan;
    const forest = new Forest(problem.primitives);
    const claims = new Map<Node, number>();
    for (const group of groups) {
      if ("program" in group) claims.set(unpack(forest, group.program)[0], group.fitness);
      else for (const [place, root] of unpack(forest, group.programs).entries()) claims.set(root, group.fitness[place]);
    }
    const [programs, claimed] = [pack(forest, [...claims.keys()]), [...claims.values()]];
    return andThen(this.service.afresh(programs, choice, host), (evaluations) => {
      const mayBeTimeout = (place: number): boolean =>
        problem.timeLimit !== undefined && claimed[place] === Number.POSITIVE_INFINITY;
      const place = evaluations.findIndex(
        ({ fitness, timedOut }, place) => fitness !== claimed[place] && !timedOut && !mayBeTimeout(place),
      );
      if (place < 0) return undefined;
      const text = String(unpackPrograms(problem.primitives, programs)[place]);
      return {
        program: text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text,
        expected: oriented(problem, claimed[place]),
        found: oriented(problem, evaluations[place].fitness),
      };
    });
  }
}
