import { z } from "zod";
import { definePart } from "../parts/part.ts";
import { type BreederFactory, OffspringBuffer } from "../population/breeding.ts";
import { demeBreeder } from "../population/deme-breeder.ts";
import { joined, type Population, subset } from "../population/population.ts";
import { Random } from "../random.ts";
import { descriptorsSchema } from "./descriptors.ts";
import { elitePlaces } from "./elites.ts";

/**
 * Mouret and Clune's MAP-Elites. The population is the archive, and each generation is a batch of offspring whose
 * parents are drawn uniformly from it. It is a part so that threads and workers can build it with no module.
 */
export const eliteBreeder = definePart({
  role: "breeder",
  name: "eliteBreeder",
  description: "Keeps the fittest program of each cell",
  schema: z.strictObject({ descriptors: descriptorsSchema }),
  create:
    ({ descriptors }): BreederFactory =>
    (context) => {
      const { seed, deme, size } = context;
      const buffer = new OffspringBuffer(context, size + 1);

      /** Until some program is valid, the latest ones go on breeding. */
      function archiveOf(pool: Population, latest: Population): Population {
        const places = elitePlaces(pool, descriptors);
        return places.length > 0 ? subset(pool, places) : latest;
      }

      return {
        seed: () => ({ ...demeBreeder(context).seed(), survivors: (founders) => archiveOf(founders, founders) }),
        breed({ roots }, generation) {
          const random = new Random({ seed, purpose: "elites", deme, generation });
          const anyone = (): number => random.int(roots.length);
          buffer.count = 0;
          while (buffer.count < size) buffer.reproduce(random, roots, anyone(), anyone);
          return buffer.offspring((children, elites) => archiveOf(joined(elites, children), children), size);
        },
        admit: (elites, migrants) => archiveOf(joined(elites, migrants), elites),
      };
    },
});
