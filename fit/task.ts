import { InputError, OptionError } from "../core/input-error.ts";
import { exp } from "../core/math.ts";
import { parseOptions } from "../core/parts/options.ts";
import { Forest, type Node } from "../core/program/forest.ts";
import { Program } from "../core/program/program.ts";
import { rangeOf } from "../core/ranks.ts";
import type { FunctionChoice } from "../problems/regression/functions/index.ts";
import type { Interval } from "../problems/regression/interval.ts";
import { regressionOptions } from "../problems/regression/regression.ts";
import { quote } from "../problems/table/table.ts";
import type { Variable } from "../problems/table/training-data.ts";
import type { Domain } from "./algebra/bounds.ts";
import type { Dimensions } from "./algebra/dimensions.ts";
import { Syntax } from "./algebra/syntax.ts";
import { dimensionsOf, unitIn } from "./algebra/units.ts";
import { noiseOf, withNoisePower } from "./choice/noise.ts";
import type { CheckedFitOptions, FitData } from "./options.ts";
import { type Shifted, shiftedColumns } from "./search/offsets.ts";
import { formulaPrimitives } from "./search/primitives.ts";
import type { SearchedTable } from "./search/problem.ts";
import type { FormulaSpace } from "./search/space.ts";
import { type Split, splitRows } from "./search/split.ts";
import type { LossName } from "./tuning/loss.ts";
import { gathered, someRows, type WeightedRows } from "./tuning/sample.ts";

export const SEARCH_ROWS = 2000;
const PROBED_ROWS = 20_000;
/** The squares of such numbers can still be added up. */
const TARGET_SPAN = { least: 1e-100, most: 1e100 };
/** Those of 1/(1 + exp(−1·…)). */
const LINK_NODES = 7;

/** A table and the options of one fit, checked, with the columns as the search sees them. */
export class Task {
  readonly inputs: readonly Variable[];
  readonly target: Variable;
  /** Of the table's own columns. */
  readonly ranges: readonly Interval[];
  readonly functions: readonly FunctionChoice[];
  readonly maxSize: number;
  readonly loss: LossName | "auto";
  /** Each row's place in the data. A row of weight 0 is none of the task's. */
  readonly places: Uint32Array;
  readonly split: Split;
  /** The names of the searched columns, and all their rows under the user's weights. */
  readonly names: readonly string[];
  readonly rows: WeightedRows;
  readonly columns: readonly Shifted[];
  private readonly domain: Required<Omit<Domain, "isTight">>;
  private readonly dimensions: Dimensions | undefined;
  private readonly restoring: Syntax;

  constructor(data: FitData, { seed, functions, maxSize, loss, holdOut, units }: CheckedFitOptions) {
    const table = parseOptions("fit", regressionOptions, { inputs: data?.inputs, target: data?.target, functions });
    const allScales = scalesOf(data);
    const places = countedRows(table.target.values, allScales);
    const counted = (values: Float64Array): Float64Array =>
      places.length < values.length ? gathered(values, places) : values;
    const [target, ...inputs] = [table.target, ...table.inputs].map((column) => ({
      ...column,
      values: counted(column.values),
    }));
    const scales = allScales && counted(allScales);
    this.places = places;
    this.inputs = inputs;
    this.target = target;
    this.functions = table.functions;
    this.maxSize = maxSize;
    this.ranges = inputs.map(({ values }) => rangeOf(values));
    this.split = splitRows(places.length, seed, holdOut);
    this.loss = checkedLoss(loss, target);

    this.columns = shiftedColumns(this.ranges);
    const taken = new Set([target, ...inputs].map(({ name }) => name));
    this.names = this.columns.map(({ input, origin }) => {
      let name = inputs[input].name;
      if (origin !== 0) for (name += ` - ${origin}`; taken.has(name); ) name += "'";
      return name;
    });
    const searched = this.columns.map(({ input, origin }) =>
      origin === 0 ? inputs[input].values : inputs[input].values.map((value) => value - origin),
    );
    this.rows = { inputs: searched, target: target.values, scales };
    const probed = Uint32Array.from([
      ...this.split.training.subarray(0, PROBED_ROWS),
      ...this.split.validation.subarray(0, PROBED_ROWS / 4),
    ]);
    const seen = this.split.training.subarray(0, SEARCH_ROWS);
    this.domain = {
      ranges: searched.map(rangeOf),
      rows: searched.map((column) => gathered(column, probed)),
      levels: [...searched.map((column) => new Set(gathered(column, seen)).size), seen.length],
    };
    const [ofTarget, ...ofInputs] = units ? dimensionsOf(unitsOf([target, ...inputs], units)) : [];
    this.dimensions = ofTarget && { target: ofTarget, inputs: this.columns.map(({ input }) => ofInputs[input]) };
    const ownNames = inputs.map(({ name }) => name);
    this.restoring = new Syntax(new Forest(formulaPrimitives([...this.functions, "-", "/", "exp"], ownNames)));
  }

  constraints(isTight: boolean): { domain: Required<Domain>; dimensions: Dimensions | undefined } {
    return { domain: { ...this.domain, isTight }, dimensions: this.dimensions };
  }

  rowsUnder(loss: LossName): WeightedRows {
    return withNoisePower(this.rows, loss === "relative" ? 1 : 0);
  }

  splitWithout(outliers: readonly number[]): Split {
    const left = new Set(outliers);
    const kept = (rows: Uint32Array): Uint32Array => (left.size > 0 ? rows.filter((row) => !left.has(row)) : rows);
    return { training: kept(this.split.training), validation: kept(this.split.validation) };
  }

  /** The loss to use and the rows to leave out, going by these formulas. A loss that the user chose sees every row. */
  noiseIn(space: FormulaSpace, roots: readonly Node[]): { loss: LossName; outliers: readonly number[] } {
    if (this.loss !== "auto") return { loss: this.loss, outliers: [] };
    const { isRelative, outliers } = noiseOf(space, roots, this.rows, this.split.training);
    return { loss: isRelative ? "relative" : "squared", outliers };
  }

  /** What evolution gets to see. */
  searchedTable(loss: LossName, rows: Uint32Array, functions: readonly FunctionChoice[]): SearchedTable {
    const { inputs, target, scales } = someRows(this.rowsUnder(loss), rows);
    const { ranges, levels } = this.domain;
    return {
      table: {
        inputs: inputs.map((values, column) => ({ name: this.names[column], values })),
        target: { name: this.target.name, values: target },
        functions,
      },
      ...(scales && { scales }),
      ...(this.dimensions && { dimensions: this.dimensions }),
      loss,
      ranges,
      levels,
      maxSize: Math.max(1, this.maxSize - (loss === "logistic" ? LINK_NODES : 0)),
    };
  }

  /** A formula of the search, over the table's own columns and giving the target itself. */
  restored(program: Program, loss: LossName): Program {
    const { restoring: syntax } = this;
    const { forest } = syntax;
    const build = ({ name, value, children }: Program): Node => {
      if (value !== undefined) return forest.addConstant(value);
      if (children.length > 0) return syntax.apply(name, ...children.map(build));
      const { input, origin } = this.columns[this.names.indexOf(name)];
      const column = forest.add(syntax.inputs[input]);
      return origin === 0 ? column : syntax.apply(origin > 0 ? "-" : "+", column, forest.addConstant(Math.abs(origin)));
    };
    const one = forest.addConstant(1);
    const oddsAgainst = (): Node => syntax.apply("exp", syntax.apply("*", forest.addConstant(-1), build(program)));
    const chance = (): Node =>
      program.value === undefined
        ? syntax.apply("/", one, syntax.apply("+", one, oddsAgainst()))
        : forest.addConstant(Number((1 / (1 + exp(-program.value))).toPrecision(3)));
    return Program.detach(forest, [loss === "logistic" ? chance() : build(program)])[0];
  }
}

/** Those whose weight is not 0. */
export function countedRows(target: Float64Array, scales?: Float64Array): Uint32Array {
  return Uint32Array.from(target.keys()).filter((row) => scales?.[row] !== 0);
}

/** The roots of the weights, once those have a mean of 1. */
export function scalesOf({ weights, target }: FitData): Float64Array | undefined {
  if (weights === undefined) return undefined;
  const rows = target.values.length;
  if (weights?.length !== rows)
    throw new OptionError("fit", "weights", `must be one number for each of the ${rows} rows`);
  const values = Float64Array.from(weights, (weight) => (typeof weight === "number" ? weight : Number.NaN));
  const wrong = values.findIndex((weight) => !(weight >= 0 && weight < Number.POSITIVE_INFINITY));
  if (wrong >= 0)
    throw new OptionError(
      "fit",
      "weights",
      `must be numbers of 0 or more, but that of row ${wrong + 1} is ${weights[wrong]}`,
    );
  const positive = values.filter((weight) => weight > 0);
  if (positive.length < 2) throw new OptionError("fit", "weights", "must be above 0 in at least two rows");
  const mean = positive.reduce((sum, weight) => sum + weight / positive.length, 0);
  return values.map((weight) => Math.sqrt(weight / mean));
}

function checkedLoss(loss: LossName | "auto", { name, values }: Variable): LossName | "auto" {
  const [low, high] = rangeOf(values);
  const target = `the target ${quote(name)}`;
  if (low === high) throw new InputError(`${target} never varies, so there is nothing to learn`);
  if (!(high - low >= TARGET_SPAN.least && high - low <= TARGET_SPAN.most)) {
    const limits = `its span must be from ${TARGET_SPAN.least} to ${TARGET_SPAN.most}`;
    throw new InputError(`${target} runs from ${low} to ${high}, but ${limits}: give it in another unit`);
  }
  const other = values.find((value) => value !== 0 && value !== 1);
  if (loss === "logistic" && other !== undefined)
    throw new OptionError("fit", "loss", `can be logistic only for a target of 0 and 1, but ${target} has ${other}`);
  if (loss === "relative" && values.some((value) => Math.abs(value) < TARGET_SPAN.least))
    throw new OptionError("fit", "loss", `cannot be relative, as ${target} is 0 in some rows`);
  return loss === "auto" && other === undefined ? "logistic" : loss;
}

/** A column for which none is given or named has none. */
function unitsOf(columns: readonly Variable[], given: true | Readonly<Record<string, string>>): string[] {
  const named = new Map(given === true ? [] : Object.entries(given));
  const stray = [...named.keys()].find((key) => !columns.some(({ name }) => name === key));
  if (stray !== undefined) throw new OptionError("fit", "units", `names ${quote(stray)}, which is no column in use`);
  const units = columns.map(({ name }) => named.get(name) ?? unitIn(name));
  if (units[0] === undefined) {
    const how = `give it, or name the column as in "${columns[0].name} [m/s]", with [1] for none`;
    throw new OptionError("fit", "units", `needs the unit of the target ${quote(columns[0].name)}: ${how}`);
  }
  return units.map((unit) => unit ?? "");
}
