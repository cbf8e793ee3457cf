import type { Node } from "../../core/program/forest.ts";
import type { Factor, Sum, Term } from "../../problems/regression/sum.ts";
import type { Syntax } from "./syntax.ts";

export const hasNumerator = ({ factors }: Term): boolean => factors.some(({ power }) => power > 0);

/** Writes a sum as a tree, with as few nodes for its signs and powers as the functions allow. */
export function writeSum(syntax: Syntax, sum: Sum): Node {
  if (sum.length === 0) return syntax.forest.addConstant(0);
  // A leading minus sign may cost two nodes.
  const leader = sum.find(({ coefficient }) => coefficient > 0) ?? sum.find(({ coefficient }) => coefficient !== -1);
  const first = leader ?? sum[0];
  let total = writeTerm(syntax, first);
  for (const term of sum) {
    if (term === first) continue;
    total =
      term.coefficient < 0 && syntax.has("-")
        ? syntax.apply("-", total, writeTerm(syntax, { coefficient: -term.coefficient, factors: term.factors }))
        : syntax.apply("+", total, writeTerm(syntax, term));
  }
  return total;
}

export function writeTerm(syntax: Syntax, { coefficient, factors }: Term): Node {
  const above: Node[] = [];
  const below: Node[] = [];
  const halves: Factor[] = [];
  for (const { base, power } of factors) {
    const half = Math.abs(power) > 1 && syntax.has("square") ? Math.trunc(power / 2) : 0;
    if (half !== 0) halves.push({ base, power: half });
    for (let copies = Math.abs(power - 2 * half); copies > 0; copies--) (power > 0 ? above : below).push(base);
  }
  if (halves.length > 0) {
    const side = halves.some(({ power }) => power > 0) ? above : below;
    const upright = side === above ? halves : halves.map(({ base, power }) => ({ base, power: -power }));
    side.push(syntax.apply("square", writeTerm(syntax, { coefficient: 1, factors: upright })));
  }
  if (coefficient !== 1 || above.length === 0) above.unshift(syntax.forest.addConstant(coefficient));
  return below.length === 0 ? syntax.product(above) : syntax.apply("/", syntax.product(above), syntax.product(below));
}
