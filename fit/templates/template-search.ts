import { log } from "../../core/math.ts";
import type { Node } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { Random } from "../../core/random.ts";
import type { Syntax } from "../algebra/syntax.ts";
import type { Sample } from "../tuning/sample.ts";
import type { Effort, Fitter } from "./fitter.ts";
import { wholeDirectionOf } from "./moves.ts";
import { roundExponents } from "./rounding.ts";
import { SHAPES, type Shape } from "./shapes.ts";
import { Sweep } from "./sweep.ts";
import { pairsIn } from "./symmetry.ts";
import { copyOf, exponentsIn, outlineOf, powerLawsIn, type Template } from "./template.ts";
import { isNoisy, keep, leastError, MOST_POWER_LAWS, parentIn, type View, viewOf } from "./view.ts";
import { formulaOf } from "./writing.ts";

/** A table with more is left to evolution alone. */
export const MOST_COLUMNS = 16;
const ROUGH_FIT: Effort = { steps: 10, leastGain: 0.03 };
const FULL_FIT: Effort = { steps: 60, leastGain: 0.01 };
/** A child is fitted fully if a rough fit brings it within this multiple of the least error for its size. */
const PROMISING = 4;
const KEPT_FORMULAS = 24;
const PATIENCE = 150e6;
/** A few rows can vouch only for a simple law, and that is soon found. */
const MOST_WORK_PER_ROW = 6e6;
const SHORTENING_WORK = 20e6;
const SHORT_LAW = 16;
// As shares of the target's variation.
const LAW_IN_SIGHT = 1e-3;
const NO_LAW_IN_SIGHT = 0.03;
/** Where evolution sees no law either, templates get this much work at their usual pace, and then a small share. */
const LAWLESS = { work: 20e6, share: 0.02 };
/** With this much unexplained there is no trend either, so the target may be a fast wave, which only templates find. */
const NO_TREND = 0.5;
// The rest of the work goes to single moves.
const SUM_SHARE = 0.2;
const SWEEP_SHARE = 0.45;
const SWEPT_CHILDREN = 6;
const MOST_REAL_EXPONENTS = 2;
/** As a share of the target's variation. A long approximation may come near to `EXACT`, but not to this. */
const SOLVED = 1e-22;

interface Found {
  readonly root: Node;
  /** Roughly its description length. */
  readonly cost: number;
}

/**
 * Looks for laws by growing templates from a single power law. It is limited by its work and not by the clock, and
 * how that work is handed out changes nothing.
 */
export class TemplateSearch {
  /** Whether it has a formula that is exact on its rows. */
  isSolved = false;
  private readonly syntax: Syntax;
  private readonly allows: (root: Node) => boolean;
  private readonly random: Random;
  private readonly shapes: readonly Shape[];
  private sweepWork = 0;
  private sumWork = 0;
  private best = { cost: Number.POSITIVE_INFINITY, size: 0, unexplained: 1, foundAt: 0 };
  private readonly views: View[];
  private readonly found = new Map<string, Found>();

  /** @param allows Whether a formula could be the result. One that could not ends no search, however exact. */
  constructor(syntax: Syntax, sample: Sample, seed: number, allows: (root: Node) => boolean) {
    this.syntax = syntax;
    this.allows = allows;
    this.random = new Random({ seed, purpose: "templates" });
    this.shapes = SHAPES.filter(({ needs }) => needs.every((name) => this.syntax.has(name)));
    const pairs = pairsIn(sample.inputs, sample.target).filter(({ sign }) => this.syntax.has(sign));
    const clearest = pairs.filter(({ mismatch }) => mismatch < 10 * pairs[0].mismatch);
    const joinings = new Map([[], clearest, pairs].map((some) => [JSON.stringify(some), some]));
    this.views = Array.from(joinings.values(), (some) => viewOf(this.syntax, sample, some, this.shapes, this.random));
    for (const view of this.views) {
      const template = view.moves.first();
      // Fitting may lead a law that changes its sign astray, so it is also kept as it came.
      view.archive[0].set("", { template: copyOf(template), error: view.few.errorOf(template) });
      this.consider(view, template);
    }
  }

  get work(): number {
    return this.views.reduce((sum, { few, all }) => sum + few.work + (all === few ? 0 : all.work), 0);
  }

  /** The least share of the target's variation that a template leaves unexplained. */
  get unexplained(): number {
    return Math.min(...this.views.map((view) => leastError(view.archive) / view.few.rows.variation));
  }

  /** The most promising first. */
  get formulas(): Program[] {
    const best = [...this.found.values()].sort((a, b) => a.cost - b.cost).slice(0, KEPT_FORMULAS);
    return Program.detach(
      this.syntax.forest,
      best.map(({ root }) => root),
    );
  }

  /**
   * Goes on until it has used its share of this much work in all.
   * @param leftByEvolution The share of the target's variation that evolution has not explained so far.
   */
  advanceTo(work: number, leftByEvolution = 0): void {
    const { random, views } = this;
    while (this.work < this.shareOf(work, leftByEvolution) && !this.isSpent()) {
      const [a, b] = [random.pick(views), random.pick(views)];
      const view = leastError(a.archive) <= leastError(b.archive) ? a : b;
      view.few.charge(100);
      if (this.sumWork < SUM_SHARE * this.work) {
        const before = this.work;
        // A view that fits poorly so far may be just the one in which the target is a simple sum.
        const sum = a.sums.tried(random, a.typical);
        if (sum && a.few.errorOf(sum) < PROMISING * leastError(a.archive.slice(0, powerLawsIn(sum).length)))
          this.consider(a, sum);
        this.sumWork += this.work - before + 1e5;
        continue;
      }
      const parent = parentIn(view, random);
      if (this.sweepWork < SWEEP_SHARE * this.work && random.chance(0.5)) this.sweep(view, parent);
      // What no smooth template explains may be a fast wave.
      else if (this.unexplained > NO_LAW_IN_SIGHT && random.chance(0.15))
        this.consider(view, view.moves.waveOn(view.moves.first()));
      else this.consider(view, view.moves.childOf(parent));
    }
  }

  /** Most real tables have no law, and evolution makes better use of the time there. */
  private shareOf(work: number, leftByEvolution: number): number {
    const { unexplained } = this;
    if (unexplained < NO_LAW_IN_SIGHT) return unexplained < LAW_IN_SIGHT ? work : 0.4 * work;
    const isLawless = leftByEvolution >= NO_LAW_IN_SIGHT && unexplained < NO_TREND;
    return isLawless ? Math.min(0.2 * work, LAWLESS.work + LAWLESS.share * work) : 0.2 * work;
  }

  /** Whether more work is unlikely to find a better law. */
  private isSpent(): boolean {
    const { work, best, unexplained } = this;
    if (this.isSolved) return best.size <= SHORT_LAW || work > 1.5 * best.foundAt + SHORTENING_WORK;
    if (work > MOST_WORK_PER_ROW * Math.min(this.views[0].all.rows.count, 500)) return true;
    if (unexplained > NO_LAW_IN_SIGHT) return work > 2 * PATIENCE;
    // The best formula fits as well as any template, however large, so what is left is noise.
    return best.unexplained < 2 * unexplained && work > PATIENCE + 2 * best.foundAt;
  }

  /** The share of the variation that its best formula leaves, once it has given up and if that formula is short. */
  get settledAt(): number | undefined {
    const { size, unexplained } = this.best;
    return this.isSpent() && size <= 2 * SHORT_LAW && unexplained < NO_LAW_IN_SIGHT ? unexplained : undefined;
  }

  /** Whether it has an exact formula, and has done with looking for a shorter one. */
  get isDone(): boolean {
    return this.isSolved && this.isSpent();
  }

  /** Puts the best of all factors into an outermost product, perhaps in place of one that it has. */
  private sweep(view: View, parent: Template): void {
    const { random, shapes } = this;
    const { few, all } = view;
    const startedAt = this.work;
    let base = copyOf(parent);
    let place = random.int(base.length);
    const { factors, powers } = base[place];
    if (powers.length === 0) return;
    const inner = powerLawsIn(base).filter((product) => product !== base[place]);
    let direction: number[];
    if (inner.length > 0 && random.chance(0.6)) {
      const source = random.pick(inner);
      const isTerm = base.includes(source);
      direction = source.powers.map(({ value }, column) => value - (isTerm ? powers[column].value : 0));
      const holder = factors.findIndex(({ argument }) => powerLawsIn(argument).includes(source));
      if (random.chance(0.3)) [base, place] = [view.moves.first(), 0];
      else if (holder >= 0) factors.splice(holder, 1);
      else if (isTerm) {
        const kept = base[place];
        base = base.filter((product) => product !== source);
        place = base.indexOf(kept);
      }
    } else direction = view.moves.directionFor(base, base[place]);
    direction = wholeDirectionOf(direction);
    const context = powerLawsIn(base).filter((product) => product !== base[place]);
    const key = `${direction} ${outlineOf(base)} ${context.map(({ powers }) => wholeDirectionOf(powers.map(({ value }) => value)))}`;
    if (direction.every((exponent) => exponent === 0) || context.length > 2 || view.swept.has(key)) return;
    view.swept.add(key);
    let children = new Sweep(few, base, place).best(shapes, direction, SWEPT_CHILDREN);
    // Where several shapes fit about as well as anything does, the rest is noise, and more rows must tell them apart.
    const isTie =
      children.length > 2 && children[2][1] < 1.15 * Math.min(children[0][1], 1.3 * leastError(view.archive));
    if (isTie && all !== few) children = new Sweep(all, base, place).best(shapes, direction, SWEPT_CHILDREN);
    for (const [child] of children) {
      if (this.isDone) break;
      if (isTie) this.offer(view, withSimpleExponentsFixed(child));
      this.consider(view, child);
    }
    this.sweepWork += this.work - startedAt;
  }

  private consider(view: View, template: Template): void {
    const { few, archive } = view;
    const level = powerLawsIn(template).length;
    // A template with nearly as many numbers as there are rows would fit anything.
    if (
      level === 0 ||
      level > MOST_POWER_LAWS ||
      (level > 1 && exponentsIn(template).length + level > 0.7 * few.rows.count)
    )
      return;
    const record = leastError(archive.slice(0, level + 1));
    let error = few.fit(template, ROUGH_FIT);
    if (error < PROMISING * record) error = few.fit(template, FULL_FIT);
    if (!keep(view, { template, error })) return;
    // Under noise many outlines fit alike, and only their rounded forms tell them apart.
    const isClose = error < record * (1 + 12 / few.rows.count);
    if (isClose && (level === 1 || error < 30 * leastError(archive) || error < 0.5 * record))
      this.round(view, template, error);
  }

  /** Rounds the exponents that all the rows allow, and keeps the formula. */
  private offer({ all, columns }: View, template: Template): void {
    const { syntax } = this;
    const error = roundExponents(all, template, false);
    const free = exponentsIn(template).filter(({ isFree }) => isFree).length;
    if (!(error < Number.POSITIVE_INFINITY) || free > MOST_REAL_EXPONENTS + all.rows.logs.length) return;
    const root = formulaOf(syntax, columns, all, template);
    if (root === undefined) return;
    const { count, variation } = all.rows;
    const cost = (count / 2) * log(error / variation + SOLVED) + 1.5 * syntax.forest.size(root) + 3 * free;
    const key = `${columns} ${outlineOf(template)} ${exponentsIn(template).map(({ value, isFree }) => (isFree ? "?" : value))}`;
    const isAllowed = this.allows(root);
    const foundAt = cost < this.best.cost - 3 && !this.isSolved ? this.work : this.best.foundAt;
    if (isAllowed && cost < this.best.cost)
      this.best = { cost, size: syntax.forest.size(root), unexplained: error / variation, foundAt };
    if (cost < (this.found.get(key)?.cost ?? Number.POSITIVE_INFINITY)) this.found.set(key, { root, cost });
    if (isAllowed && error < SOLVED * variation && (free <= MOST_REAL_EXPONENTS || powerLawsIn(template).length === 1))
      this.isSolved = true;
  }

  private round(view: View, fitted: Template, fewError: number): void {
    const { few, all } = view;
    const isExact = (fitter: Fitter, error: number): boolean => error < SOLVED * fitter.rows.variation;
    let template = copyOf(fitted);
    for (let shrinks = isExact(few, fewError); shrinks; ) {
      const smaller = view.moves.partsRemoved(template).find((other) => isExact(few, few.fit(other, FULL_FIT)));
      shrinks = smaller !== undefined;
      template = smaller ?? template;
    }
    const isShort = powerLawsIn(template).length <= 2;
    if (isShort || isExact(few, fewError)) this.offer(view, copyOf(template));
    if (this.isDone) return;
    const fitter = isNoisy(view) ? all : few;
    const before = fitter === few ? fewError : (fewError * all.rows.count) / few.rows.count;
    if (roundExponents(fitter, template, true) < 3 * before) this.offer(view, copyOf(template));
    // Rounding often leads out of a poor minimum.
    for (const exponent of exponentsIn(template)) exponent.isFree = true;
    const error = few.fit(template, FULL_FIT);
    if (keep(view, { template, error }) && error < 0.5 * fewError) this.round(view, template, error);
  }
}

function withSimpleExponentsFixed(template: Template): Template {
  const copy = copyOf(template);
  for (const exponent of exponentsIn(copy)) {
    const half = Math.round(2 * exponent.value) / 2 + 0;
    if (Math.abs(half - exponent.value) < 1e-9) Object.assign(exponent, { value: half, isFree: false });
  }
  return copy;
}
