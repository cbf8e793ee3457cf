import { z } from "zod";
import { callable, probability } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import type { Random } from "../../core/random.ts";
import { Cursor } from "../../core/variation/cursor.ts";
import { Points } from "../../core/variation/points.ts";
import type { Crossover, Mutation } from "../../core/variation/variation.ts";
import type { RegressionFunction } from "../../problems/regression/regression-function.ts";
import { Algebra } from "../algebra/algebra.ts";
import type { Bounds } from "../algebra/bounds.ts";
import type { Syntax } from "../algebra/syntax.ts";
import { spaceOf } from "./space.ts";

/** How often a function of two arguments is inserted, beside the weights of those of one. */
const BINARY_WEIGHT = 2;

// These leave out the terms' weights, which `formulaSearch` finds anew for every child.

function plainSum({ syntax }: Algebra, terms: readonly Node[]): Node {
  return terms.reduce((sum, term) => syntax.apply("+", sum, term));
}

/** Each parent gains one of the other's terms. */
export const termCrossover = definePart({
  role: "crossover",
  name: "termCrossover",
  description: "Each parent gains one of the other's terms",
  create: (): Crossover => (forest) => {
    const algebra = Algebra.of(forest);
    function gaining(random: Random, own: Node[], offered: Node[]): Node | undefined {
      const novel = offered.filter((term) => !own.some((other) => forest.same(term, other)));
      return novel.length > 0 ? plainSum(algebra, [...own, random.pick(novel)]) : undefined;
    }
    return (random, left, right) => {
      const [a, b] = [algebra.termsOf(left), algebra.termsOf(right)];
      return [gaining(random, a, b) ?? left, gaining(random, b, a) ?? right];
    };
  },
});

/** Mutates one term of a sum. With the chance `keep`, the old term stays beside the new one. */
export const termMutation = definePart({
  role: "mutation",
  name: "termMutation",
  description: "Mutates one term of a sum",
  schema: z.strictObject({ mutation: callable<Mutation>("pointMutation()"), keep: probability }),
  create:
    ({ mutation, keep }): Mutation =>
    (forest, limits) => {
      const algebra = Algebra.of(forest);
      const mutate = mutation(forest, limits);
      return (random, parent) => {
        const terms = algebra.termsOf(parent);
        if (terms.length === 0) return mutate(random, parent);
        const place = random.int(terms.length);
        const mutant = mutate(random, terms[place]);
        terms[random.chance(keep) ? terms.length : place] = mutant;
        return plainSum(algebra, terms);
      };
    },
});

/** Builds on one subtree: multiplies or divides it by something, adds to it, or applies a function to it. */
export const insertMutation = definePart({
  role: "mutation",
  name: "insertMutation",
  description: "Builds on one subtree of a formula",
  create: (): Mutation => (forest) => {
    const generator = new TermGenerator(forest, spaceOf(forest).bounds);
    const points = new Points(forest, (node) => forest.symbol(node) !== forest.primitives.constant);
    const point = new Cursor(forest);
    return (random, parent) =>
      points.draw(random, point, parent) ? point.graft(generator.extended(random, point.node)) : generator.term(random);
  },
});

/** Adds a small random term to a sum. */
export const newTermMutation = definePart({
  role: "mutation",
  name: "newTermMutation",
  description: "Adds a small random term to a sum",
  create: (): Mutation => (forest) => {
    const generator = new TermGenerator(forest, spaceOf(forest).bounds);
    return (random, parent) => Algebra.of(forest).syntax.apply("+", parent, generator.term(random));
  },
});

/** Brings in a formula that was known before the search: in place of the parent, or as further terms of it. */
export const knownFormulaMutation = definePart({
  role: "mutation",
  name: "knownFormulaMutation",
  description: "Brings in a formula that was known before the search",
  schema: z.strictObject({ programs: z.array(z.string()).min(1).readonly() }),
  create:
    ({ programs }): Mutation =>
    (forest) =>
    (random, parent) => {
      const known = parseInto(forest, random.pick(programs));
      return random.chance(0.7) ? known : Algebra.of(forest).syntax.apply("+", parent, known);
    },
});

/** Makes new pieces of formulas. Their constants suit the sizes of the inputs, so that units do not matter. */
class TermGenerator {
  private readonly forest: Forest;
  private readonly syntax: Syntax;
  private readonly bounds: Bounds;
  /** Those beyond arithmetic, such as `pow`, `min` and `max`. */
  private readonly binary: readonly string[];
  private readonly unary: readonly RegressionFunction[];

  constructor(forest: Forest, bounds: Bounds) {
    this.forest = forest;
    this.syntax = Algebra.of(forest).syntax;
    this.bounds = bounds;
    this.binary = this.syntax.records.flatMap(({ name, arity, expand }) => (arity === 2 && !expand ? [name] : []));
    // In an order of their own, so that a seed's draws do not depend on the order of the primitives.
    const weightOf = ({ insertion }: RegressionFunction): number => insertion?.weight ?? 0;
    this.unary = this.syntax.records
      .toSorted((a, b) => weightOf(b) - weightOf(a) || (a.name < b.name ? 1 : -1))
      .flatMap((record) => new Array<RegressionFunction>(weightOf(record)).fill(record));
  }

  term(random: Random): Node {
    let term = this.input(random);
    while (random.chance(0.6) && this.forest.size(term) < 10) term = this.extended(random, term);
    return term;
  }

  extended(random: Random, node: Node): Node {
    const { syntax } = this;
    const draw = random.float();
    if (draw < 0.25) return syntax.apply("*", node, this.factor(random));
    if (draw < 0.45 && syntax.has("/")) {
      const other = this.factor(random);
      const [above, below] = random.chance(0.8) ? [node, other] : [other, node];
      return syntax.apply("/", above, this.positive(random, below));
    }
    if (draw < 0.55) return this.shifted(random, node);
    if (draw < 0.62) return this.times(1 + signed(random), node);
    if (draw < 0.8) return this.joined(random, node, this.factor(random));
    return this.wrapped(random, node);
  }

  private input(random: Random): Node {
    return this.forest.add(random.pick(this.syntax.inputs));
  }

  private factor(random: Random): Node {
    const input = this.input(random);
    const draw = random.float();
    if (draw < 0.6) return input;
    if (draw < 0.8) return this.wrapped(random, input);
    return draw < 0.9 ? this.shifted(random, input) : this.joined(random, input, this.input(random));
  }

  private shifted(random: Random, node: Node): Node {
    const [low, high] = this.bounds.of(node);
    const shift = random.chance(0.5) ? -low - random.float() * (high - low) : this.magnitude(node) * signed(random);
    return this.syntax.apply("+", node, this.constant(shift));
  }

  private joined(random: Random, node: Node, other: Node): Node {
    const { syntax } = this;
    const ratio = this.magnitude(node) / this.magnitude(other);
    if (ratio > 0.1 && ratio < 10 && random.chance(0.5))
      return syntax.apply(syntax.has("-") && random.chance(0.5) ? "-" : "+", node, other);
    return syntax.apply("+", node, this.times(ratio * signed(random), other));
  }

  private wrapped(random: Random, node: Node): Node {
    const { syntax, unary, binary } = this;
    if (unary.length + binary.length === 0) return this.shifted(random, node);
    const draw = random.int(unary.length + BINARY_WEIGHT * binary.length);
    if (draw >= unary.length) return this.paired(random, random.pick(binary), node);
    const { name, insertion } = unary[draw];
    if (insertion?.argument === "any") return syntax.apply(name, node);
    const [low, high] = this.bounds.of(node);
    if (insertion?.argument === "nonnegative" && low >= 0) return syntax.apply(name, node);
    if (insertion?.argument !== "scaled") return syntax.apply(name, this.positive(random, node));
    if (high - low < 10 && random.chance(0.4)) return syntax.apply(name, node);
    return syntax.apply(name, this.times((6 * signed(random)) / (high - low), node));
  }

  private paired(random: Random, name: string, node: Node): Node {
    const { syntax } = this;
    if (name === "pow") {
      const exponent = random.chance(0.1) ? this.input(random) : this.constant(4 * random.float() - 1.5);
      return syntax.apply(name, this.bounds.of(node)[0] === 0 ? node : this.positive(random, node), exponent);
    }
    const [low, high] = this.bounds.of(node);
    const other = random.chance(0.5) ? this.constant(low + random.float() * (high - low)) : this.factor(random);
    return random.chance(0.5) ? syntax.apply(name, node, other) : syntax.apply(name, other, node);
  }

  /** The node, moved clear of 0 if it may reach that. */
  private positive(random: Random, node: Node): Node {
    const [low, high] = this.bounds.of(node);
    if (low > 0) return node;
    return this.syntax.apply("+", node, this.constant((high - low) * Math.abs(signed(random)) - low));
  }

  private magnitude(node: Node): number {
    const [low, high] = this.bounds.of(node);
    return Math.max(-low, high);
  }

  private times(value: number, node: Node): Node {
    return this.syntax.apply("*", this.constant(value), node);
  }

  private constant(value: number): Node {
    return this.forest.addConstant(Number.isFinite(value) ? value : 1);
  }
}

/** From −1 to 1, and more often small than large. */
function signed(random: Random): number {
  return (2 * random.float() - 1) * random.float();
}
