import { InputError } from "../input-error.ts";
import { grouped } from "../numbers.ts";
import { callable } from "../parts/options.ts";
import { Random } from "../random.ts";

export const MAX_DEMES = 4096;

export interface TopologyQuery {
  /** The deme that is sending, from 0 up to `count`. */
  readonly deme: number;
  readonly count: number;
  /** Which migration this is: 0 for the first. */
  readonly epoch: number;
  readonly seed: number;
  /** This deme's own stream for this epoch. */
  readonly random: Random;
}

/**
 * The demes that a deme sends to. It must be pure, because every actor works out from it whom to wait for.
 * A deme's own number is ignored, and so is a repeat.
 */
export type Topology = (query: TopologyQuery) => readonly number[];

export const topologySchema = callable<Topology>("ring()").meta({ role: "topology" });

/** Who sends to whom in one epoch, by deme and ascending. */
export interface Routes {
  readonly targets: readonly (readonly number[])[];
  readonly senders: readonly (readonly number[])[];
}

const EPOCHS_KEPT = 64;
/** Each is a packet and an event. It lets 512 demes all send to each other. */
const MAX_ROUTES = 2 ** 18;

/** Works out each epoch's routes once for all the actors that share the router. */
export function createRouter(topology: Topology, count: number, seed: number): (epoch: number) => Routes {
  const recent = new Map<number, Routes>();
  const name = topology.name ? `the topology "${topology.name}"` : "the topology";

  function targetsOf(deme: number, epoch: number): number[] {
    const ask = (): readonly number[] =>
      topology({
        deme,
        count,
        epoch,
        seed,
        random: new Random({ seed, purpose: "topology", deme, generation: epoch }),
      });
    const targets = ask();
    if (!Array.isArray(targets)) throw new InputError(`${name} must give an array of demes, not ${targets}`);
    for (const target of targets) {
      if (Number.isInteger(target) && target >= 0 && target < count) continue;
      throw new InputError(
        `${name} sends deme ${deme} to ${target} in epoch ${epoch}, but the demes are 0 to ${count - 1}`,
      );
    }
    // Actors that disagreed about the routes would wait for each other for ever.
    if (`${ask()}` !== `${targets}`) {
      throw new InputError(`${name} gives different answers to one question; draw only from its "random" argument`);
    }
    return [...new Set(targets)].filter((target) => target !== deme).sort((a, b) => a - b);
  }

  return (epoch) => {
    const known = recent.get(epoch);
    if (known) return known;
    const targets: number[][] = [];
    for (let deme = 0, routes = 0; deme < count; deme++) {
      targets.push(targetsOf(deme, epoch));
      routes += targets[deme].length;
      if (routes > MAX_ROUTES) {
        const limit = `the limit of ${grouped(MAX_ROUTES)} routes`;
        throw new InputError(`${name} links ${count} demes by more than ${limit} in epoch ${epoch}`);
      }
    }
    const senders = targets.map((): number[] => []);
    for (const [deme, list] of targets.entries()) for (const target of list) senders[target].push(deme);
    recent.delete(epoch - EPOCHS_KEPT);
    recent.set(epoch, { targets, senders });
    return { targets, senders };
  };
}
