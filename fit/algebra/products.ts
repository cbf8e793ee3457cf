import type { Node } from "../../core/program/forest.ts";
import type { Syntax } from "./syntax.ts";

/** A subtree to any power. */
export interface Raised {
  readonly base: Node;
  readonly exponent: number;
}

/** Writes a product in few nodes, with a power as a power. Nothing if the functions cannot express it. */
export function writeProduct(syntax: Syntax, coefficient: number, factors: readonly Raised[]): Node | undefined {
  const { forest } = syntax;
  const over = (above: Node[], below: Node[]): Node | undefined => {
    const numerator = above.length > 0 ? syntax.product(above) : forest.addConstant(1);
    if (below.length === 0) return numerator;
    return syntax.has("/") ? syntax.apply("/", numerator, syntax.product(below)) : undefined;
  };
  const above = coefficient === 1 ? [] : [forest.addConstant(coefficient)];
  const below: Node[] = [];
  const sizes = new Set(factors.map(({ exponent }) => Math.abs(exponent)).filter((size) => size !== 0));
  for (const size of [...sizes].sort((a, b) => Number(a !== 1) - Number(b !== 1) || b - a)) {
    const basesTo = (power: number): Node[] =>
      factors.flatMap(({ base, exponent }) => (exponent === power ? [base] : []));
    const [up, down] = [basesTo(size), basesTo(-size)];
    if (size === 1) {
      above.push(...up);
      below.push(...down);
      continue;
    }
    // Bases of one exponent share it, as in (v/c)².
    const base = up.length > 0 ? over(up, down) : syntax.product(down);
    const power = base === undefined ? undefined : raised(syntax, base, size);
    if (power === undefined) return undefined;
    (up.length > 0 ? above : below).push(power);
  }
  return over(above, below);
}

function raised(syntax: Syntax, base: Node, exponent: number): Node | undefined {
  if (exponent === 1) return base;
  if (exponent === 2 && syntax.has("square")) return syntax.apply("square", base);
  if (exponent === 0.5 && syntax.has("sqrt")) return syntax.apply("sqrt", base);
  if (syntax.has("pow")) return syntax.apply("pow", base, syntax.forest.addConstant(exponent));
  if (exponent < 1 || !Number.isInteger(2 * exponent)) return undefined;
  const rest = raised(syntax, base, exponent - 1);
  return rest === undefined ? undefined : syntax.apply("*", base, rest);
}

/**
 * Collects each base's powers throughout a formula: x·x² becomes x³, and x·√x becomes x^1.5. A root of a product is
 * taken factor by factor, so the result may lack a value where the factors are negative.
 */
export function withPowersCollected(syntax: Syntax, node: Node): Node {
  const { forest } = syntax;
  const record = syntax.recordOf(node);
  if (!record) return node;
  const factors = new Map<Node, number>();
  let coefficient = 1;
  const rebuilt = (call: Node): Node => {
    const children = syntax.childrenOf(call).map((child) => withPowersCollected(syntax, child));
    return children.length === 0 ? call : forest.add(forest.symbol(call), children);
  };
  function collect(part: Node, exponent: number): void {
    const name = syntax.recordOf(part)?.name;
    const [left, right] = [forest.child(part, 0), forest.child(part, 1)];
    if (name === "*" || name === "/") {
      collect(left, exponent);
      collect(right, name === "*" ? exponent : -exponent);
    } else if (name === "square" || name === "sqrt") collect(left, exponent * (name === "square" ? 2 : 0.5));
    else if (name === "pow" && syntax.isConstant(right)) collect(left, exponent * forest.value(right));
    else if (syntax.isConstant(part) && Math.abs(exponent) === 1)
      coefficient = exponent === 1 ? coefficient * forest.value(part) : coefficient / forest.value(part);
    else {
      const base = rebuilt(part);
      factors.set(base, (factors.get(base) ?? 0) + exponent);
    }
  }
  collect(node, 1);
  const raisedFactors = Array.from(factors, ([base, exponent]) => ({ base, exponent }));
  const collected = Number.isFinite(coefficient) ? writeProduct(syntax, coefficient, raisedFactors) : undefined;
  return collected !== undefined && forest.size(collected) <= forest.size(node) ? collected : node;
}
