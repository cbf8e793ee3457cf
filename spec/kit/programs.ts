import fc from "fast-check";
import { InputError } from "../../core/input-error.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import { Program } from "../../core/program/program.ts";
import { expansionFault } from "../../core/program/trees/calls.ts";
import type { Type } from "../../core/program/type-system.ts";
import { typeOf } from "../../core/program/typing.ts";
import { Random } from "../../core/random.ts";
import { Cursor } from "../../core/variation/cursor.ts";
import { added } from "./forests.ts";

export interface ProgramOptions {
  /** @default 6, or the least that a typed set allows */
  readonly maxDepth?: number;
  /** For the constants that are numbers. @default what the set itself draws */
  readonly constants?: fc.Arbitrary<number>;
}

/** Past this many nodes a program is finished as briefly as it can be, however wide its functions are. */
const AMPLE_SIZE = 300;
const TERMINALS_TRIED = 4;

/** Programs over the primitives, all well typed. They shrink by losing nodes, and toward the first terminals. */
export function programs(primitives: PrimitiveSet, options: ProgramOptions = {}): fc.Arbitrary<Program> {
  const { types } = primitives;
  const least = types.shallowest(types.root);
  const { maxDepth = Math.max(6, least), constants } = options;
  if (!(maxDepth >= least)) throw new InputError(`programs: maxDepth must be at least ${least}, not ${maxDepth}`);
  return new Programs(primitives, maxDepth, constants);
}

class Programs extends fc.Arbitrary<Program> {
  private readonly forest: Forest;
  private readonly maxDepth: number;
  private readonly constants?: fc.Arbitrary<number>;

  constructor(primitives: PrimitiveSet, maxDepth: number, constants?: fc.Arbitrary<number>) {
    super();
    this.forest = new Forest(primitives);
    this.maxDepth = maxDepth;
    this.constants = constants;
  }

  generate(source: fc.Random, bias: number | undefined): fc.Value<Program> {
    const { forest } = this;
    const { all, types } = forest.primitives;
    if (forest.crowded) forest.compact([]);
    const random = new Random({ seed: source.nextInt(0, 2 ** 31 - 1), purpose: "programs" });
    let size = 0;

    const symbolFor = (type: Type, depth: number): number => {
      const { functions, smallest } = types.within(depth);
      if (++size > AMPLE_SIZE) return smallest[type].symbol;
      const terminals = types.within(1).all[type].filter((symbol) => all[symbol].arity === 0);
      const branches = functions[type].length > 0 && (terminals.length === 0 || random.chance(0.75));
      return random.pick(branches ? functions[type] : terminals);
    };
    const tree = (type: Type, depth: number): Node => {
      const symbol = symbolFor(type, depth);
      const { draw } = all[symbol];
      if (draw) {
        const drawn = draw(random);
        const given = typeof drawn === "number" ? this.constants?.generate(source, bias).value : undefined;
        return forest.addConstant(given ?? drawn, 0, symbol);
      }
      const children = types.parameters[symbol].map((parameter) => tree(parameter, types.below(symbol, depth)));
      return forest.add(symbol, children);
    };

    let root = tree(types.root, this.maxDepth);
    // Each try has spent more of the size, so in the end the program is the smallest.
    while (expansionFault(forest, root) && size < 2 * AMPLE_SIZE) root = tree(types.root, this.maxDepth);
    return new fc.Value(Program.detach(forest, [root])[0], undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Program {
    return value instanceof Program;
  }

  shrink(program: Program): fc.Stream<fc.Value<Program>> {
    const forest = new Forest(this.forest.primitives);
    return new fc.Stream(simplerThan(forest, added(forest, program))).map(
      (root) => new fc.Value(Program.detach(forest, [root])[0], undefined),
    );
  }
}

/** The program with one subtree made simpler, from the root down, so that the largest cuts are tried first. */
function* simplerThan(forest: Forest, root: Node): Generator<Node> {
  const tried = new Set([root]);
  const cursor = new Cursor(forest);
  const paths: number[][] = [[]];
  for (const path of paths) {
    cursor.toRoot(root);
    for (const slot of path) cursor.toChild(slot);
    for (const standIn of standInsFor(forest, cursor.node)) {
      const simpler = cursor.graft(standIn);
      if (!tried.has(simpler) && !expansionFault(forest, simpler)) yield simpler;
      tried.add(simpler);
    }
    for (let slot = 0; slot < forest.arity(cursor.node); slot++) paths.push([...path, slot]);
  }
}

/** Each is smaller than the node, or is an earlier terminal, so shrinking ends. */
function standInsFor(forest: Forest, node: Node): Node[] {
  const { types, all } = forest.primitives;
  const type = typeOf(forest, node);
  const isSimpler = (symbol: number): boolean =>
    forest.arity(node) > 0 || forest.isConstant(node) || symbol < forest.symbol(node);
  const terminals = types
    .within(1)
    .all[type].slice(0, TERMINALS_TRIED)
    .filter((symbol) => all[symbol].arity === 0 && !all[symbol].draw && isSimpler(symbol));
  const nearestWithin = (outer: Node): Node[] =>
    Array.from({ length: forest.arity(outer) }, (_, slot) => forest.child(outer, slot)).flatMap((child) =>
      typeOf(forest, child) === type ? [child] : nearestWithin(child),
    );
  return [...terminals.map((symbol) => forest.add(symbol)), ...nearestWithin(node)];
}
