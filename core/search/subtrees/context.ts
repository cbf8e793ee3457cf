import type { CaseValues } from "../../evaluation/subtrees.ts";
import type { Node } from "../../program/forest.ts";
import { type Behavior, behaviorOf } from "./behavior.ts";
import type { Sample } from "./sample.ts";

interface Step {
  readonly symbol: number;
  readonly slot: number;
  readonly children: Node[];
  /** The program's own node, which passes on its tag. */
  readonly node?: Node;
  readonly args: CaseValues[];
}

/** A program that lacks one subtree. It can tell what it would answer, given that subtree's values. */
export class Context {
  /** The program's nodes, less the missing ones. */
  size = 0;
  readonly sample: Sample;
  /** From the root down. */
  private readonly steps: Step[] = [];

  constructor(sample: Sample) {
    this.sample = sample;
  }

  get depth(): number {
    return this.steps.length;
  }

  /** Adds a function where the subtree is missing, less one of its arguments. False if another's values cannot be had. */
  enter(symbol: number, children: Node[], slot: number, node?: Node): boolean {
    const args: CaseValues[] = [];
    for (let other = 0; other < children.length; other++) {
      const values = other === slot ? args : this.sample.of(children[other])?.values;
      if (!values) return false;
      args.push(values);
      this.size += other === slot ? 1 : this.sample.forest.size(children[other]);
    }
    this.steps.push({ symbol, slot, children, args, node });
    return true;
  }

  /** Puts the program's missing subtree back, less one of its arguments. */
  enterChild(node: Node, slot: number): boolean {
    const { forest } = this.sample;
    const children: Node[] = [];
    for (let other = 0; other < forest.arity(node); other++) children.push(forest.child(node, other));
    return this.enter(forest.symbol(node), children, slot, node);
  }

  /** One value on every case, stored as another subtree's are. */
  uniform({ codes }: Behavior, value: number): CaseValues {
    const { spare } = this.sample;
    return (codes instanceof Uint8Array ? spare.booleans() : spare.numbers()).fill(value);
  }

  /** The codes of the program's outputs. */
  answers(given: CaseValues): Behavior["codes"] | undefined {
    const { sample, steps } = this;
    let values: CaseValues | undefined = given;
    for (let level = steps.length - 1; values && level >= 0; level--) {
      const { symbol, slot, args } = steps[level];
      args[slot] = values;
      values = sample.apply(symbol, args);
    }
    return Array.isArray(values) ? behaviorOf(values, 0, sample.spare)?.codes : values;
  }

  filled(subtree: Node): Node {
    const { forest } = this.sample;
    return this.steps.reduceRight(
      (child, { symbol, slot, children, node }) =>
        node === undefined ? forest.add(symbol, children.with(slot, child)) : forest.withChild(node, slot, child),
      subtree,
    );
  }
}
