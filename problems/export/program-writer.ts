import { type Constant, constantText } from "../../core/program/constants.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import type { Operation } from "../custom/language.ts";
import { literal } from "./literal.ts";

/** Writes a program's trees as JavaScript. A name of the user's becomes an identifier only if it is plain, after a `$`. */
export class ProgramWriter {
  /** The primitives that it calls, each once. */
  readonly used: { readonly symbol: number; readonly identifier: string }[] = [];
  /** Declarations of its lists and objects, which are made once. */
  readonly constants: string[] = [];
  /** Statements that end by returning the program as a function. */
  readonly body: string[] = [];
  private readonly operations: readonly Operation[];
  private readonly forest: Forest;
  private readonly root: Node;
  private readonly identifiers = new Map<string, string>();
  private readonly taken = new Set<string>();

  constructor(operations: readonly Operation[], forest: Forest, root: Node) {
    this.operations = operations;
    this.forest = forest;
    this.root = root;
    const { layout } = forest.primitives;
    if (!layout?.named) {
      const main = this.expression(layout ? forest.child(root, layout.definitions) : root);
      this.body.push(`return (state) => ${main};`);
      return;
    }
    const trees = layout.branches.slice(layout.definitions).map((name, tree) => {
      const text = this.expression(forest.child(root, layout.definitions + tree));
      this.body.push(`const tree${tree} = (state) => ${text};`);
      return literal(name);
    });
    this.body.push(
      `const all = (state) => ({ ${trees.map((name, tree) => `${name}: tree${tree}(state)`).join(", ")} });`,
      `return Object.defineProperties(all, { ${trees.map((name, tree) => `${name}: { value: tree${tree} }`).join(", ")} });`,
    );
  }

  private expression(node: Node): string {
    const { forest } = this;
    const symbol = forest.symbol(node);
    const { kind, name, arity, argument, calls } = this.operations[symbol];
    if (kind === "constant") return this.constant(forest.constant(node));
    if (argument !== undefined) return `arg${argument}`;
    const callee = this.declared(`${kind} ${name}`, name, (identifier) => {
      if (calls === undefined) return this.used.push({ symbol, identifier });
      const parameters = Array.from({ length: arity }, (_, place) => `, arg${place}`).join("");
      const body = this.expression(forest.child(this.root, calls));
      return this.body.push(`const ${identifier} = (state${parameters}) => ${body};`);
    });
    const given = kind === "function" ? [] : ["state"];
    for (let slot = 0; slot < arity; slot++)
      given.push(`${kind === "lazy" ? "() => " : ""}${this.expression(forest.child(node, slot))}`);
    return `${callee}(${given.join(", ")})`;
  }

  private constant(value: Constant): string {
    if (typeof value === "string") return literal(value);
    const text = constantText(value);
    if (typeof value !== "object" || value === null) return text;
    // As an object literal, a key "__proto__" would set the prototype.
    return this.declared(`constant ${text}`, "", (identifier) =>
      this.constants.push(`const ${identifier} = JSON.parse(${literal(text)}, (_, inner) => Object.freeze(inner));`),
    );
  }

  private declared(key: string, name: string, declare: (identifier: string) => unknown): string {
    let identifier = this.identifiers.get(key);
    if (identifier === undefined) {
      identifier = /^[a-z]\w*$/i.test(name) && !this.taken.has(`$${name}`) ? `$${name}` : `$${this.taken.size}`;
      this.identifiers.set(key, identifier);
      this.taken.add(identifier);
      declare(identifier);
    }
    return identifier;
  }
}
