import fc from "fast-check";
import { z } from "zod";
import type { Topology } from "../../../core/migration/topology.ts";
import { MAX_DEMES } from "../../../core/migration/topology.ts";
import { wholeNumber } from "../../../core/parts/options.ts";
import { Random } from "../../../core/random.ts";
import { checkLaws, ensure, ensureEqual, type LawOptions, seeds } from "../verdict.ts";

export interface TopologyLawOptions extends LawOptions {
  /** The numbers of demes that the topology is meant for. @default 1 to 32 */
  readonly counts?: readonly number[];
}

interface Example {
  readonly count: number;
  readonly epoch: number;
  readonly runSeed: number;
}

/** Throws a `LawError` unless the topology names only demes that exist, and is a pure function of its query. */
export function checkTopology(topology: Topology, options: TopologyLawOptions = {}): void {
  const count = options.counts ? fc.constantFrom(...options.counts) : fc.integer({ min: 1, max: 32 });
  const examples = fc.record({ count, epoch: fc.nat(100), runSeed: seeds });

  function targetsOf(deme: number, { count, epoch, runSeed: seed }: Example): readonly number[] {
    const random = new Random({ seed, purpose: "topology", deme, generation: epoch });
    return structuredClone(topology({ deme, count, epoch, seed, random }));
  }

  checkLaws(
    "topology",
    examples,
    {
      "sends to demes that exist"(example) {
        const exists = (target: number): boolean => Number.isInteger(target) && target >= 0 && target < example.count;
        for (let deme = 0; deme < example.count; deme++) {
          const targets = targetsOf(deme, example);
          ensure(Array.isArray(targets) && targets.every(exists), () => `deme ${deme} sends to ${targets}`);
        }
      },
      "gives the same result for the same seed"(example) {
        const demes = Array.from({ length: example.count }, (_, deme) => deme);
        const forward = demes.map((deme) => targetsOf(deme, example));
        targetsOf(0, { ...example, epoch: example.epoch + 1 });
        const backward = demes.toReversed().map((deme) => targetsOf(deme, example));
        ensureEqual(backward.toReversed(), forward, "when the demes were asked again, in another order");
      },
    },
    options,
    { counts: z.array(wholeNumber(1, MAX_DEMES)).optional() },
  );
}
