import { OptionError } from "../../core/input-error.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import type { RegressionPrimitives } from "../../problems/regression/primitives.ts";
import { quote } from "../../problems/table/table.ts";
import type { Task } from "../task.ts";
import { spaceOf } from "./space.ts";

const MOST_CHARACTERS = 2000;
const ALIASES: Readonly<Record<string, string>> = { ln: "log", arcsin: "asin", arccos: "acos", arctan: "atan" };
const NUMBER = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/i;
const NAME = /^(?:[\p{L}_][\p{L}\p{M}\p{N}_]*|"(?:[^"\\\p{Cc}]|\\["\\]|\\u[\da-f]{4})*")/u;

/** Reads the user's formulas, written as `fit` prints them, into programs over the searched columns. */
export function startingFormulas(task: Task, primitives: RegressionPrimitives, texts: readonly string[]): Program[] {
  const { forest, syntax, algebra, bounds } = spaceOf(new Forest(primitives));

  function parsed(text: string): Node {
    let rest = text.trim();
    const refuse = (cause: string): never => {
      throw new OptionError("fit", "start", `${quote(text.slice(0, 80))} ${cause}`);
    };
    const take = (pattern: RegExp): string | undefined => {
      const [found] = pattern.exec(rest) ?? [];
      rest = rest.slice(found?.length ?? 0).trimStart();
      return found;
    };
    const unexpected = (): never =>
      refuse(rest ? `cannot be read from ${quote(rest.slice(0, 20))} on` : "ends too soon");
    const call = (name: string, ...operands: Node[]): Node => {
      const arity = syntax.records.find((record) => record.name === name)?.arity;
      if (arity === undefined) refuse(`uses ${name}, which is not among the functions`);
      return arity === operands.length
        ? syntax.apply(name, ...operands)
        : refuse(`must give ${name} ${arity} to work on, not ${operands.length}`);
    };
    const chain = (signs: RegExp, operand: () => Node) => (): Node => {
      let node = operand();
      for (let sign = take(signs); sign; sign = take(signs)) node = call(sign, node, operand());
      return node;
    };
    const sum = chain(/^[+-]/, chain(/^[*/]/, signed));

    function signed(): Node {
      if (take(/^-/)) return call("*", forest.addConstant(-1), signed());
      const base = atom();
      if (!take(/^(?:\^|\*\*)/)) return base;
      const exponent = algebra.simplified(signed());
      const isSquare = syntax.isConstant(exponent) && forest.value(exponent) === 2;
      return isSquare ? call("*", base, base) : call("pow", base, exponent);
    }

    function enclosed(): Node[] {
      const operands = [sum()];
      while (take(/^,/)) operands.push(sum());
      return take(/^\)/) ? operands : unexpected();
    }

    function atom(): Node {
      const number = take(NUMBER);
      if (number)
        return Number.isFinite(Number(number))
          ? forest.addConstant(Number(number))
          : refuse(`has too large a number, ${number}`);
      if (take(/^\(/)) {
        const [inner, stray] = enclosed();
        return stray === undefined ? inner : refuse("has a comma outside a function");
      }
      const name = unquoted(take(NAME) ?? unexpected());
      if (take(/^\(/)) return call(Object.hasOwn(ALIASES, name) ? ALIASES[name] : name, ...enclosed());
      const column = task.columns.findIndex(({ input }) => task.inputs[input].name === name);
      if (column < 0) {
        if (name === "pi" || name === "π") return forest.addConstant(Math.PI);
        refuse(`reads ${quote(name)}, which is none of the inputs. Write a number for each constant, to be tuned`);
      }
      const [input, { origin }] = [forest.add(syntax.inputs[column]), task.columns[column]];
      return origin === 0 ? input : call("+", input, forest.addConstant(origin));
    }

    if (text.length > MOST_CHARACTERS) refuse(`is longer than ${MOST_CHARACTERS} characters`);
    const whole = rest;
    if (!(unquoted(take(NAME) ?? "") === task.target.name && take(/^=/))) rest = whole;
    const root = algebra.simplified(sum());
    if (rest) unexpected();
    if (forest.size(root) > task.maxSize)
      refuse(`has ${forest.size(root)} nodes, more than the size limit of ${task.maxSize}`);
    if (!bounds.isSafe(root))
      refuse("has a pole or no value among the rows, or oscillates faster than they can follow");
    return root;
  }

  return Program.detach(forest, texts.map(parsed));
}

const unquoted = (name: string): string => (name.startsWith('"') ? JSON.parse(name) : name);
