import { inspect, isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { z } from "zod";
import { messageOf } from "../../core/input-error.ts";
import { oneOf, parseOptions, wholeNumber } from "../../core/parts/options.ts";

export interface LawOptions {
  /** Replays a failure. @default fast-check's global seed, or a new one */
  readonly seed?: number;
  /** How many examples each law is tried on. @default fast-check's 100, or 20 for a transport */
  readonly runs?: number;
  /** The name of one law, to check no other. */
  readonly only?: string;
}

/** Seeds for a run or a `Random`. */
export const seeds: fc.Arbitrary<number> = fc.maxSafeNat();

/** By name. A law that does not hold for an example throws. */
export type Laws<Example, Outcome = void> = Readonly<Record<string, (example: Example) => Outcome>>;

/** A part broke a law. The message has the smallest example found, and the seed that finds it again. */
export class LawError extends Error {
  override name = "LawError";
  readonly law: string;
  /** The example's fields as text, programs as s-expressions. */
  readonly counterexample: Readonly<Record<string, string>>;
  readonly seed: number;

  constructor(part: string, law: string, example: object, seed: number, cause: unknown) {
    const fields = Object.entries(example).map(([field, value]) => [field, shown(value)]);
    const lines = fields.map(([field, text]) => `  ${field}: ${text}\n`).join("");
    super(`The ${part} breaks the law "${law}": ${messageOf(cause)}\n${lines}Replay it with { seed: ${seed} }.`, {
      cause,
    });
    this.law = law;
    this.counterexample = Object.fromEntries(fields);
    this.seed = seed;
  }
}

function shown(value: unknown): string {
  return inspect(value, { depth: 6, breakLength: Number.POSITIVE_INFINITY, compact: true, maxArrayLength: 30 });
}

export function ensure(holds: boolean, complaint: () => string): void {
  if (!holds) throw new Error(complaint());
}

/** Bit for bit: 0 is not -0, and NaN is NaN. */
export function ensureEqual(found: unknown, expected: unknown, circumstance: string): void {
  ensure(isDeepStrictEqual(found, expected), () => `${shown(expected)} became ${shown(found)} ${circumstance}`);
}

/** Tries every law on each example until one breaks, and from then on that law alone, so that shrinking keeps to it. */
class Trial<Example extends object, Outcome> {
  readonly parameters: fc.Parameters<[Example]>;
  private readonly part: string;
  private laws: [name: string, law: (example: Example) => Outcome][];

  constructor(part: string, laws: Laws<Example, Outcome>, options: LawOptions, ownOptions: z.ZodRawShape) {
    // Strict, since a misspelt option would leave a law unchecked.
    const schema = z.strictObject({
      ...ownOptions,
      seed: z.number({ error: "must be a number" }).optional(),
      runs: wholeNumber(1, 1e9).optional(),
      only: oneOf(Object.keys(laws)).optional(),
    });
    const { seed, runs, only } = parseOptions(`the ${part}'s laws`, schema, options);
    this.parameters = { ...(seed !== undefined && { seed }), ...(runs && { numRuns: runs }) };
    this.part = part;
    this.laws = Object.entries(laws).filter(([name]) => name === (only ?? name));
  }

  /** Whoever leaves this loop early has met a broken law. */
  *pending(): Generator<(example: Example) => Outcome> {
    const { laws } = this;
    for (const entry of laws) {
      this.laws = [entry];
      yield entry[1];
    }
    this.laws = laws;
  }

  report({ failed, counterexample, seed, errorInstance }: fc.RunDetails<[Example]>): void {
    if (failed) throw new LawError(this.part, this.laws[0][0], counterexample?.[0] ?? {}, seed, errorInstance);
  }
}

export function checkLaws<Example extends object>(
  part: string,
  examples: fc.Arbitrary<Example>,
  laws: Laws<Example>,
  options: LawOptions,
  ownOptions: z.ZodRawShape = {},
): void {
  const trial = new Trial(part, laws, options, ownOptions);
  const property = fc.property(examples, (example) => {
    for (const law of trial.pending()) law(example);
  });
  trial.report(fc.check(property, trial.parameters));
}

export async function checkAsyncLaws<Example extends object>(
  part: string,
  examples: fc.Arbitrary<Example>,
  laws: Laws<Example, Promise<void>>,
  options: LawOptions,
  ownOptions: z.ZodRawShape,
): Promise<void> {
  const trial = new Trial(part, laws, options, ownOptions);
  const property = fc.asyncProperty(examples, async (example) => {
    for (const law of trial.pending()) await law(example);
  });
  trial.report(await fc.check(property, trial.parameters));
}
