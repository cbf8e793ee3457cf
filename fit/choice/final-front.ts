import { frontOf } from "../../core/population/front.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { rangeOf } from "../../core/ranks.ts";
import { Bounds } from "../algebra/bounds.ts";
import { constrainedPrimitives, type FormulaSpace, spaceOf } from "../search/space.ts";
import { SEARCH_ROWS, type Task } from "../task.ts";
import { Constants, estimatedIn } from "../tuning/constants.ts";
import { baselineOf, LOSSES, type LossName, lossesOf, missesOf } from "../tuning/loss.ts";
import { polished } from "../tuning/polish.ts";
import { gathered, type Sample, someRows } from "../tuning/sample.ts";
import { digitsOf, simpleNumberNear } from "../tuning/simple-numbers.ts";
import { ROWS_PER_CONSTANT } from "../tuning/tuner.ts";
import { pointsBetween } from "./between-rows.ts";
import { chosenFrom, type Described } from "./choice.ts";
import { constantsOf, priceOf } from "./description-length.ts";
import { negligibleIn } from "./noise.ts";
import { outliersAmong } from "./outliers.ts";
import type { Constant } from "./scores.ts";

const POLISH_ROWS = 20_000;
/** A held-out row counts as this many training rows, which have shaped the formulas. */
const HELD_OUT_WEIGHT = 2;
/** Between the rows, a formula may leave the target's range by this multiple of its span. */
const OVERSHOOT = 1;
/** A formula this short, or that leaves this little unexplained, is believed even with a pole just beyond the rows. */
const CONVINCING = { size: 9, unexplained: 1e-3 };

export interface PolishedFormula extends Described {
  /** Over the table's own columns. */
  readonly program: Program;
  readonly size: number;
  /** The loss on the training rows, as a share of a constant's. */
  readonly fitness: number;
  readonly constants: readonly Constant[];
}

export interface FinalFront {
  /** By ascending size and descending loss. */
  readonly front: readonly PolishedFormula[];
  readonly choice: PolishedFormula;
  readonly loss: LossName;
  readonly outliers: readonly number[];
}

/** Polishes what the searches have found, drops what cannot be trusted, and chooses among the rest. */
export function finalFrontOf(task: Task, programs: readonly Program[]): FinalFront {
  const space = spaceOf(new Forest(constrainedPrimitives(task.functions, task.names, task.constraints(true))));
  const roots = [...new Set([space.forest.addConstant(1), ...programs.map((program) => program.addTo(space.forest))])];
  const { loss, outliers } = task.noiseIn(space, roots);
  // In a large table, a sample first tells which formulas are worth all the rows.
  const isLarge = task.split.training.length > SEARCH_ROWS;
  const promising = isLarge ? frontWithout(task, space, roots, loss, outliers, SEARCH_ROWS).roots : roots;
  const { choice, front, root } = frontWithout(task, space, promising, loss, outliers);
  if (outliers.length === 0) return { choice, front, loss, outliers };
  // A row that the choice explains after all is no outlier.
  const rows = task.rowsUnder(loss);
  const outputs = space.outputsOf(root, rows.inputs);
  const negligible = negligibleIn(someRows(rows, task.split.training.subarray(0, POLISH_ROWS)));
  const missed = new Set(outliersAmong(missesOf(outputs, rows), outputs, negligible));
  const confirmed = outliers.filter((row) => missed.has(row));
  const final =
    confirmed.length < outliers.length ? frontWithout(task, space, promising, loss, confirmed) : { choice, front };
  return { choice: final.choice, front: final.front, loss, outliers: confirmed };
}

function frontWithout(
  task: Task,
  space: FormulaSpace,
  roots: readonly Node[],
  name: LossName,
  outliers: readonly number[],
  mostRows = POLISH_ROWS,
): Pick<FinalFront, "front" | "choice"> & { root: Node; roots: Node[] } {
  const loss = LOSSES[name];
  const split = task.splitWithout(outliers);
  const [training, heldOut] = [split.training, split.validation].map((rows) =>
    someRows(task.rowsUnder(name), rows.subarray(0, mostRows)),
  );
  const [trained, held] = [training.target.length, heldOut.target.length];
  const baseline = baselineOf(loss, training) || 1;
  const isTrusted = trustIn(
    task,
    space,
    name === "logistic" ? undefined : rangeOf(gathered(task.rows.target, split.training)),
  );
  const candidates = [...new Set(roots.flatMap((root) => polished(space, loss, training, root)))];
  const onTraining = lossesOf(space, loss, training, candidates);
  const onHeldOut = held > 0 ? lossesOf(space, loss, heldOut, candidates) : candidates.map(() => 0);
  const rows = trained + held;
  const options = candidates.flatMap((root, place) => {
    const fitness = onTraining[place] / baseline;
    const [searched] = Program.detach(space.forest, [root]);
    const program = task.restored(searched, name);
    const fitted = constantsOf(searched).filter((value) => Math.abs(value) !== 1).length;
    const mean = (onTraining[place] + HELD_OUT_WEIGHT * onHeldOut[place]) / (trained + HELD_OUT_WEIGHT * held);
    const misfit = loss.nats(rows, mean, baseline / trained);
    const fits = program.size <= task.maxSize && fitted <= Math.ceil(trained / ROWS_PER_CONSTANT);
    const hasValues = (): boolean =>
      mostRows < POLISH_ROWS || rangeOf(space.outputsOf(root, task.rows.inputs)).every(Number.isFinite);
    if (!space.syntax.isConstant(root) && !(fits && Number.isFinite(misfit) && isTrusted(root, fitness) && hasValues()))
      return [];
    return [{ root, program, size: program.size, fitness, misfit, price: priceOf(searched, task.names.length, rows) }];
  });
  const chosen = chosenFrom(options, rows);
  // A gain that does not show in three digits of the RMSE earns no place on the front.
  const shown = (fitness: number): number => Number(Math.sqrt(Math.max(fitness, 1e-22)).toPrecision(3));
  const bySize = options
    .toSorted((a, b) => a.price - b.price)
    .map((option) => ({ option, size: option.size, fitness: shown(option.fitness) }));
  const others = frontOf(bySize).filter(
    ({ size, fitness }) => (size - chosen.size) * (fitness - shown(chosen.fitness)) < 0,
  );
  const front = [chosen, ...others.map(({ option }) => option)]
    .sort((a, b) => a.size - b.size)
    .map((option) => ({
      ...option,
      constants: asWritten(constantsIn(space, option.root, name, training), option.program, name),
    }));
  return {
    front,
    choice: front.find(({ root }) => root === chosen.root) as PolishedFormula,
    root: chosen.root,
    roots: [space.forest.addConstant(1), ...front.map(({ root }) => root)],
  };
}

/** Gives a test of whether a formula keeps its constraints, and stays near the target's range between the rows. */
function trustIn(
  task: Task,
  space: FormulaSpace,
  range: readonly [number, number] | undefined,
): (root: Node, unexplained: number) => boolean {
  const { domain } = task.constraints(false);
  const cautious = new Bounds(space.forest, domain);
  const between = pointsBetween(domain.rows, domain.ranges, domain.levels);
  const [low, high] = range ?? [-Number.MAX_VALUE, Number.MAX_VALUE];
  return (root, unexplained) => {
    const isConvincing = unexplained < CONVINCING.unexplained || space.forest.size(root) <= CONVINCING.size;
    if (!space.allows(root) || !(isConvincing || cautious.isSafe(root))) return false;
    const inRows = rangeOf(space.outputsOf(root, domain.rows));
    const [least, most] = [Math.min(low, inRows[0]), Math.max(high, inRows[1])];
    const [from, to] = rangeOf(space.outputsOf(root, between));
    return (
      unexplained < 1e-12 || (from >= least - OVERSHOOT * (most - least) && to <= most + OVERSHOOT * (most - least))
    );
  };
}

/** A lone constant is fitted as the logarithm of the odds, but written as the chance itself. */
function asWritten(constants: Constant[], { value }: Program, loss: LossName): Constant[] {
  if (loss !== "logistic" || value === undefined) return constants;
  return constants.map(({ standardError }) => ({ value, standardError: standardError * value * (1 - value) }));
}

/** The standard errors are those of least squares, for this shape of formula. */
function constantsIn(space: FormulaSpace, root: Node, loss: LossName, training: Sample): Constant[] {
  const isLogistic = loss === "logistic";
  const rows =
    (isLogistic && LOSSES.logistic.reweighted?.(space.outputsOf(root, training.inputs), training)) || training;
  const constants = new Constants(space, rows);
  const estimated = estimatedIn(space.syntax, root);
  const solution = constants.linearized(root, estimated);
  const spare = rows.target.length - estimated.filter((place) => solution.has(place)).length;
  const noise = isLogistic ? 1 : spare > 0 ? constants.errorOf(root) / spare : Number.POSITIVE_INFINITY;
  return space.syntax.constantsIn(root).flatMap((value, place) => {
    if (!estimated.includes(place) || (Math.abs(value) === 1 && !solution.has(place))) return [];
    const standardError = solution.has(place)
      ? Math.sqrt(noise * solution.varianceOf(place))
      : Number.POSITIVE_INFINITY;
    const form = digitsOf(value) > 5 ? simpleNumberNear(value, 0)?.form : undefined;
    return [{ value, standardError, ...(form && { form }) }];
  });
}
