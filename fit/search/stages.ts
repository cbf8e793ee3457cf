import type { Experiment } from "../../actors/experiment/experiment.ts";
import { MAX_GENERATIONS } from "../../actors/experiment/models.ts";
import { exp } from "../../core/math.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import type { Program } from "../../core/program/program.ts";
import { evolve, launcherFor } from "../../platform/evolve.ts";
import { COMMON_FUNCTIONS, type FunctionChoice, functionsNamed } from "../../problems/regression/functions/index.ts";
import { spansOrders } from "../choice/noise.ts";
import { extremesAmong } from "../choice/outliers.ts";
import { type CheckedFitOptions, DEFAULT_FUNCTIONS, DEFAULT_GENERATIONS } from "../options.ts";
import { SEARCH_ROWS, type Task } from "../task.ts";
import { MOST_COLUMNS, TemplateSearch } from "../templates/template-search.ts";
import type { LossName } from "../tuning/loss.ts";
import { gathered, someRows } from "../tuning/sample.ts";
import { searchFor } from "./search.ts";
import { constrainedPrimitives, spaceOf } from "./space.ts";
import { startingFormulas } from "./start.ts";

const PILOT = { rows: 400, generations: 4, population: 120, work: 20e6 };
const TEMPLATE_ROWS = 1000;
/** The templates' work for each generation, which is about as much as evolution's own. */
const WORK_PER_GENERATION = 5e6;
/** A longer formula that is exact within the search's tolerance may be an approximation, so templates get their turn. */
const LONGEST_BELIEVED = 14;

/** By default a search ends early if evolution, with all its nodes, gains no more on a short law than luck would. */
const SETTLED = { generations: 60, nats: 30 };

export interface Findings {
  /** Over the searched columns. */
  readonly programs: readonly Program[];
  readonly generations: number;
  /** By the caller. */
  readonly wasAborted: boolean;
}

/** Takes a first look at the noise, and then lets evolution and the templates search side by side. */
export async function searched(task: Task, options: CheckedFitOptions): Promise<Findings> {
  const { seed, seconds, checkpoint, threads, nats, signal, measures, onStart } = options;
  let startedAt = performance.now();
  const primitives = constrainedPrimitives(task.functions, task.names, task.constraints(true));
  const space = spaceOf(new Forest(primitives));
  const allows = (root: Node): boolean => {
    // Coefficients of 1 are yet to fall away.
    const ones = space.syntax.constantsIn(root).filter((value) => Math.abs(Math.abs(value) - 1) < 0.01);
    return space.forest.size(root) - 2 * ones.length <= task.maxSize && space.allows(root);
  };
  const templatesFor = (loss: LossName, rows: Uint32Array): TemplateSearch | undefined =>
    loss === "logistic" || task.names.length > MOST_COLUMNS
      ? undefined
      : new TemplateSearch(space.syntax, someRows(task.rowsUnder(loss), rows.subarray(0, TEMPLATE_ROWS)), seed, allows);

  const given = startingFormulas(task, primitives, options.start);
  const evolved = evolvedAmong(task.functions, given);
  const found = await piloted(task, seed, templatesFor, (loss, rows) =>
    searchFor(task.searchedTable(loss, rows, evolved), given.map(String)),
  );
  const early = [...given, ...found];
  const roots = [space.forest.addConstant(1), ...early.map((program) => program.addTo(space.forest))];
  const { loss, outliers } = task.noiseIn(space, roots);

  const rows = task.splitWithout(outliers).training.subarray(0, SEARCH_ROWS);
  const templates = templatesFor(loss, rows);
  const names = new Set(["+", "*", ...functionsNamed(evolved).map(({ name }) => name)]);
  const promising = found.filter((program) => callsIn(program).every((name) => names.has(name)));
  const known = [...given, ...given, ...promising.slice(0, 4)].map(String);
  const generations = options.generations ?? (seconds === undefined ? DEFAULT_GENERATIONS : MAX_GENERATIONS);
  const launch = await launcherFor({
    ...searchFor(task.searchedTable(loss, rows, evolved), known),
    checkpoint,
    threads,
    nats,
    signal,
    measures,
    seed,
    generations,
  });
  const run = launch();
  const elapsed = (): number => (performance.now() - startedAt) / 1000 - run.pausedSeconds;
  let hasEnded = false;
  run.generations$.subscribe(({ generation, best }) => {
    templates?.advanceTo(WORK_PER_GENERATION * (generation + 1), best);
    const errorOfLaw = seconds === undefined && options.generations === undefined ? templates?.settledAt : undefined;
    const isSettled =
      errorOfLaw !== undefined &&
      generation >= SETTLED.generations &&
      best > errorOfLaw * exp((-2 * SETTLED.nats) / rows.length);
    const isUp = seconds !== undefined && elapsed() >= seconds;
    if (signal?.aborted || !(templates?.isDone || isSettled || isUp)) return;
    hasEnded = true;
    run.abort();
  });
  try {
    onStart?.(run);
    // A search that begins paused has all of its time from when it is resumed.
    if (run.paused) startedAt = performance.now();
  } catch (error) {
    // The run has no generation yet, so its result rejects with this.
    run.abort(error);
  }
  const result = await run.result;
  const isDoubtful = !signal?.aborted && result.best.fitness === 0 && result.best.program.size > LONGEST_BELIEVED;
  templates?.advanceTo(
    WORK_PER_GENERATION * (isDoubtful ? DEFAULT_GENERATIONS : result.generation + 1),
    result.best.fitness,
  );
  return {
    programs: [
      ...(result.front ?? []).map(({ program }) => program),
      ...(templates?.formulas ?? []),
      ...given,
      ...early,
    ],
    generations: result.generation,
    wasAborted: result.ending === "aborted" && !hasEnded,
  };
}

/** A very short search under each loss that may suit, to have formulas by which to judge the noise. */
async function piloted(
  task: Task,
  seed: number,
  templatesFor: (loss: LossName, rows: Uint32Array) => TemplateSearch | undefined,
  experimentFor: (loss: LossName, rows: Uint32Array) => Experiment<never>,
): Promise<Program[]> {
  const found: Program[] = [];
  const losses: LossName[] =
    task.loss !== "auto" ? [] : spansOrders(task.rows.target) ? ["squared", "relative"] : ["squared"];
  for (const loss of losses) {
    const first = task.split.training.subarray(0, PILOT.rows);
    const extremes = extremesAmong(gathered(task.rows.target, first));
    const usual = first.filter((_, place) => !extremes.includes(place));
    const rows = new Set(gathered(task.rows.target, usual)).size > 1 ? usual : first;
    const templates = templatesFor(loss, rows);
    templates?.advanceTo(PILOT.work);
    found.push(...(templates?.formulas.slice(0, 4) ?? []));
    if (templates?.isSolved) break;
    const { generations, population } = PILOT;
    const { front = [] } = await evolve({ ...experimentFor(loss, rows), seed, generations, population, threads: 1 })
      .result;
    found.push(...front.map(({ program }) => program));
  }
  return found;
}

/** Of the default functions, the rarer ones are left to the templates: they slow evolution more than they help it. */
function evolvedAmong(functions: readonly FunctionChoice[], given: readonly Program[]): readonly FunctionChoice[] {
  if (functions.length !== DEFAULT_FUNCTIONS.length || DEFAULT_FUNCTIONS.some((name) => !functions.includes(name)))
    return functions;
  const needed = new Set<FunctionChoice | string>([...COMMON_FUNCTIONS, ...given.flatMap(callsIn)]);
  return functions.filter((name) => needed.has(name));
}

const callsIn = ({ name, children }: Program): string[] =>
  children.length > 0 ? [name, ...children.flatMap(callsIn)] : [];
