import type { Routes } from "../../../core/migration/topology.ts";
import type { Breeder } from "../../../core/population/breeding.ts";
import { copyOf, overwrite, type Population, subset } from "../../../core/population/population.ts";
import { type Limits, withinLimits } from "../../../core/program/limits.ts";
import { packIndividuals, unpackIndividuals } from "../../../core/program/pack.ts";
import { Random } from "../../../core/random.ts";
import { MeasureSet } from "../../../metrics/observers/measure-set.ts";
import type { MigrationPlan } from "../../experiment/plan.ts";
import type { Packet } from "../../protocol.ts";
import type { Exchange } from "./exchange.ts";

export interface Island {
  readonly seed: number;
  readonly deme: number;
  readonly state: { readonly breeding: Limits; readonly breeder: Breeder };
  /** The migration of a generation, as commands may change it. */
  inForce(generation: number): MigrationPlan;
  /** These measures' values for the deme as it stands. */
  read(measureSet: MeasureSet): Record<string, number>;
}

/** In every epoch an island sends copies along the topology, and `lag` generations later takes in what it was sent. */
export function migrationExchange({ seed, deme, state, inForce, read }: Island): Exchange {
  const { lag, when } = inForce(0);
  const routes = (generation: number): Routes | undefined => inForce(generation).routes(generation);
  const measureSet = new MeasureSet(when?.measures ?? []);

  function emigrants(residents: Population, generation: number): Population {
    const { rate, send } = inForce(generation);
    const count = Math.max(1, Math.round(rate * residents.roots.length));
    const random = new Random({ seed, purpose: "emigration", deme, generation });
    return subset(residents, checked("send", send({ residents: copyOf(residents), count, random }), count, residents));
  }

  const exchange: Exchange = {
    offer(residents, generation) {
      const targets = routes(generation)?.targets[deme];
      const before = exchange.memory?.readings;
      const readings = when && (generation === 0 || targets) ? read(measureSet) : before;
      let packets: Packet[] = [];
      if (targets) {
        // Its receivers wait for a packet either way, so a deme that keeps to itself sends an empty one.
        const sends = when && readings && before ? when.holds(readings, before) : true;
        const individuals = packIndividuals(sends ? emigrants(residents, generation) : subset(residents, []));
        packets = targets.map((to) => ({ type: "packet", generation: generation + lag, from: deme, to, individuals }));
      }
      const outbox = [...(exchange.memory?.outbox ?? []), ...packets].filter(
        (packet) => packet.generation > generation,
      );
      exchange.memory = { outbox, readings };
      return packets;
    },

    senders: (generation) => routes(generation - lag)?.senders[deme] ?? [],

    absorb(residents, packets, generation) {
      if (packets.length === 0) return { population: residents, arrivals: [] };
      const random = new Random({ seed, purpose: "immigration", deme, generation });
      const { replace } = inForce(generation);
      const {
        breeding: limits,
        breeder: { admit },
      } = state;
      let population = residents;
      const arrivals = packets.flatMap(({ from, individuals }) => {
        const sent = unpackIndividuals(residents.forest, individuals);
        // Islands may differ in their limits and their sizes.
        const welcome = [...sent.roots.keys()].filter((place) => withinLimits(sent.forest, sent.roots[place], limits));
        const migrants = subset(sent, admit ? welcome : welcome.slice(0, residents.roots.length));
        const count = migrants.roots.length;
        if (count === 0) return [];
        if (admit) population = admit(population, migrants);
        else {
          const places = replace({ residents: copyOf(residents), migrants: copyOf(migrants), random });
          overwrite(residents, checked("replace", places, count, residents), migrants);
        }
        return [{ from, count }];
      });
      return { population, arrivals };
    },
  };
  return exchange;
}

function checked(policy: string, places: readonly number[], count: number, { roots }: Population): readonly number[] {
  if (places.length === count && places.every((place) => roots[place] !== undefined)) return places;
  throw new RangeError(`the migration's "${policy}" must give ${count} places from 0 to ${roots.length - 1}`);
}
