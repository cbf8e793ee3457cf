import { z } from "zod";
import { InputError } from "../input-error.ts";
import { callable, oneOf, parseOptions } from "../parts/options.ts";
import type { Program } from "../program/program.ts";
import { ProgramCache } from "../program/program-cache.ts";
import type { Random } from "../random.ts";
import type { Selection } from "./selection.ts";

/** An individual that may become a parent. */
export class Contender {
  readonly program: Program;
  /** Lower is better, also where the problem maximises, and an invalid program has `Infinity`. */
  readonly fitness: number;
  /** Where it stands in the list that it came in. */
  readonly place: number;
  readonly #errors: Float64Array | undefined;

  constructor(program: Program, fitness: number, place: number, errors: Float64Array | undefined) {
    this.program = program;
    this.fitness = fitness;
    this.place = place;
    this.#errors = errors;
  }

  /** Its error on each case. Equal programs share one array. */
  get errors(): Readonly<Float64Array> {
    if (!this.#errors) throw new InputError('defineSelection: to read errors, pass { needs: ["cases"] }');
    return this.#errors;
  }
}

/** Sees the contenders once, and gives the function that picks a parent, or a mate for `partner`. */
type Prepare = (
  contenders: Contender[],
  context: { readonly generation: number },
) => (random: Random, partner?: Program) => Contender;

const traitsSchema = z.strictObject({
  needs: z
    .array(oneOf(["cases", "deme"]))
    .readonly()
    .optional(),
});

/** A selection that works on plain individuals. */
export function defineSelection(prepare: Prepare, traits: Pick<Selection, "needs"> = {}): Selection {
  parseOptions("defineSelection", callable("(contenders) => (random) => random.pick(contenders)"), prepare);
  const { needs } = parseOptions("defineSelection", traitsSchema, traits);
  const selection: Selection = ({ forest, roots, fitness }, { generation, cases }) => {
    const cache = ProgramCache.of(forest);
    const rows = needs?.includes("cases") ? cases.errors(roots) : undefined;
    const contenders: Contender[] = [];
    for (let place = 0; place < roots.length; place++)
      contenders.push(new Contender(cache.programAt(roots[place]), fitness[place], place, rows?.[place]));
    // A copy, so that the user may sort it in place.
    const choose = prepare(contenders.slice(), { generation });
    if (typeof choose !== "function")
      throw new InputError(
        "defineSelection: its function must give another, as in (random) => random.pick(contenders)",
      );
    return (random, partner) => {
      const chosen = choose(random, partner === undefined ? undefined : cache.programAt(partner));
      if (chosen && contenders[chosen.place] === chosen) return chosen.place;
      throw new InputError("defineSelection: a parent must be one of the contenders that were just given");
    };
  };
  return Object.assign(selection, { needs });
}
