// A model of your own: each island keeps a hall of fame, whose members rejoin it in every fifth generation.
// Run it with `skerry run examples/own-model.ts`.
import {
  ant,
  type BreederState,
  columnOf,
  defineExperiment,
  defineModel,
  type InheritedColumn,
  islands,
  joined,
  OffspringBuffer,
  type Population,
  Random,
  subset,
} from "skerry";

/** How many generations an individual's line has gone without a crossover. */
const age: InheritedColumn = {
  name: "age",
  first: () => 0,
  inherit: (parent, mate) => (mate === undefined ? parent + 1 : 0),
};

/** The fittest `count`, the younger winning a tie. */
function fittestOf(pool: Population, count: number): Population {
  const ages = columnOf(pool, "age");
  const places = [...pool.roots.keys()].sort((a, b) => pool.fitness[a] - pool.fitness[b] || ages[a] - ages[b]);
  return subset(pool, places.slice(0, count));
}

const hallOfFame = defineModel({
  name: "hall of fame",
  columns: [age],
  breeder(context) {
    const { seed, deme, size, breeding, cases } = context;
    const buffer = new OffspringBuffer(context, size + 1);
    let hall: BreederState["individuals"];
    return {
      seed() {
        const random = new Random({ seed, purpose: "hall of fame", deme });
        const roots = Int32Array.from({ length: size }, (_, index) => buffer.founder(random, index));
        return { roots, survivors: (founders) => founders };
      },
      breed(population, generation) {
        const random = new Random({ seed, purpose: "hall of fame", deme, generation });
        const select = breeding.selection(population, { generation, cases });
        const famous = fittestOf(hall ? joined(hall, population) : population, 3);
        hall = famous;
        buffer.count = 0;
        while (buffer.count < size) buffer.reproduce(random, population.roots, select(random), select);
        return buffer.offspring((children) => (generation % 5 === 0 ? joined(famous, children) : children), size);
      },
      save: () => ({ individuals: hall }),
      restore({ individuals }) {
        hall = individuals;
      },
    };
  },
});

export default defineExperiment({
  problem: ant(),
  preset: "folino",
  model: islands({ count: 4, each: { model: hallOfFame } }),
  population: 200,
  generations: 30,
});
