import { covers, frontOf, type SizedFitness } from "../../core/population/front.ts";
import { fittestIndex, type Population } from "../../core/population/population.ts";
import { pack } from "../../core/program/pack.ts";
import type { FrontMember, PackedBest } from "../protocol.ts";

/** The best that one actor has reported, so that a program travels to the supervisor only when it might be news. */
export class ReportedBests {
  /** After a restore, the best of the actor's deme. */
  best?: PackedBest;
  private front: readonly SizedFitness[] = [];

  bestWith({ forest, roots, fitness }: Population): PackedBest {
    const best = fittestIndex(fitness);
    if (this.best && this.best.fitness <= fitness[best]) return this.best;
    return { fitness: fitness[best], program: pack(forest, [roots[best]]) };
  }

  /** The population's best, if it sets a record. */
  newBest(population: Population): PackedBest | undefined {
    const earlier = this.best;
    this.best = this.bestWith(population);
    return this.best === earlier ? undefined : this.best;
  }

  /** The individuals that move this actor's front of size against fitness. */
  newToFront({ forest, roots, fitness }: Population): FrontMember[] {
    const uncovered: (SizedFitness & { root: number })[] = [];
    for (let place = 0; place < roots.length; place++) {
      const size = forest.size(roots[place]);
      if (!covers(this.front, size, fitness[place]))
        uncovered.push({ size, fitness: fitness[place], root: roots[place] });
    }
    const entrants = frontOf(uncovered).map(({ root, ...point }) => ({ ...point, program: pack(forest, [root]) }));
    if (entrants.length > 0) this.front = frontOf([...this.front, ...entrants]);
    return entrants;
  }
}
