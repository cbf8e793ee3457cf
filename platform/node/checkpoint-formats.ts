import { z } from "zod";
import { serializedExperimentSchema } from "../../actors/experiment/serialization.ts";
import { progressSchema } from "../../actors/supervisor/run-state.ts";
import { ANCESTORS } from "../../core/population/columns.ts";

// The experiment, which may hold a large table, is written once. Only the progress is written again and again.

const parcelV1 = z
  .looseObject({ fitness: z.instanceof(Float64Array), ancestors: z.instanceof(Int32Array).optional() })
  .transform(({ ancestors, ...rest }) => ({
    ...rest,
    columns: ancestors && [{ name: ANCESTORS.name, width: 1, values: Float64Array.from(ancestors) }],
  }));
const packetV1 = z
  .looseObject({ parcel: parcelV1 })
  .transform(({ parcel, ...rest }) => ({ ...rest, individuals: parcel }));
const shardV1 = z
  .looseObject({ parcel: parcelV1, memory: z.looseObject({ outbox: z.array(packetV1) }).optional() })
  .transform(({ parcel, ...rest }) => ({ ...rest, individuals: parcel }));

export const RUN = {
  file: "run.skerry",
  name: "skerry-run",
  version: 2,
  holdsTable: true,
  schema: z.object({ id: z.string(), serialized: serializedExperimentSchema, every: z.int().positive().optional() }),
  upgrades: {
    1: z.looseObject({ recipe: z.unknown() }).transform(({ recipe, ...rest }) => ({ ...rest, serialized: recipe })),
  },
};

export const PROGRESS = {
  file: "progress.skerry",
  name: "skerry-progress",
  version: 2,
  schema: progressSchema.extend({ id: z.string() }),
  upgrades: {
    1: z
      .looseObject({ cut: z.object({ ledger: z.looseObject({ generation: z.number() }), shards: z.array(shardV1) }) })
      .transform(({ cut: { ledger, shards }, ...rest }) => {
        const population = shards.reduce((sum, { individuals }) => sum + individuals.fitness.length, 0);
        return {
          ...rest,
          snapshot: {
            state: {
              ...ledger,
              controllerStates: ledger.stopStates,
              individuals: population * (ledger.generation + 1),
            },
            shards,
          },
        };
      }),
  },
};
