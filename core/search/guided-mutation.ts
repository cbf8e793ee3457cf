import { z } from "zod";
import { callable, probability } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import { subtreeMutation } from "../variation/mutations/subtree.ts";
import type { Mutation } from "../variation/variation.ts";
import { Semantics } from "./semantics.ts";
import { spellTargets } from "./subtrees/concatenation.ts";
import { Grafter } from "./subtrees/graft.ts";
import { tuneConstants } from "./subtrees/tuning.ts";

/** Under a `restartingBreeder` that follows subtrees, it changes a program by what that gets wrong. */
export const guidedMutation = definePart({
  role: "mutation",
  name: "guidedMutation",
  description: "Grafts the known subtree that rights the most cases",
  schema: z.strictObject({
    /** The chance that it grafts the best subtree. */
    grafts: probability.default(0.5),
    /** The chance that it first looks for subtrees that together meet targets that are numbers or texts. */
    pairs: probability.default(0.1),
    /** The chance that it then tunes a child's real constants. */
    tuning: probability.default(0.3),
    /** For the other children, and for all of them where subtrees are not followed. */
    otherwise: callable<Mutation>("subtreeMutation()")
      .meta({ role: "mutation" })
      .default(() => subtreeMutation()),
  }),
  create:
    ({ grafts, pairs, tuning, otherwise }): Mutation =>
    (forest, limits) => {
      const semantics = Semantics.of(forest);
      const mutate = otherwise(forest, limits);
      return (random, parent) => {
        if (!semantics.generation?.traits) return mutate(random, parent);
        const { known, traits, maxSize } = semantics.generation;
        const grafter = (): Grafter => new Grafter(known, traits, random, maxSize);
        const { concatenation, targets } = traits;
        // It reads the whole library, so it is tried less often than pairs are.
        if (concatenation !== undefined && random.chance(pairs / 4))
          return spellTargets(random, known, concatenation, targets) ?? parent;
        const exact = traits.numeric && random.chance(pairs) ? grafter().exact(parent) : undefined;
        const child = exact ?? (random.chance(grafts) ? grafter().best(parent) : undefined) ?? mutate(random, parent);
        const tunes = traits.numeric && traits.tunable.includes(true) && forest.size(child) <= maxSize;
        return tunes && random.chance(tuning) ? tuneConstants(known.sample, targets, traits.tunable, child) : child;
      };
    },
});
