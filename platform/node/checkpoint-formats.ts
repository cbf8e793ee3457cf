import { z } from "zod";
import { serializedExperimentSchema } from "../../actors/experiment/serialization.ts";
import { snapshotSchema } from "../../actors/supervisor/ledger.ts";

// The experiment, which may hold a large table, is written once. Only the progress is written again and again.

const holdingParcel = z.looseObject({ parcel: z.unknown() });
const upgradeParcel = ({ parcel, ...rest }: z.output<typeof holdingParcel>): object => ({
  ...rest,
  individuals: parcel,
});
const shardV1 = holdingParcel
  .extend({ memory: z.looseObject({ outbox: z.array(holdingParcel.transform(upgradeParcel)) }).optional() })
  .transform(upgradeParcel);

export const RUN = {
  file: "run.skerry",
  name: "skerry-run",
  version: 2,
  schema: z.object({ id: z.string(), serialized: serializedExperimentSchema, every: z.int().positive().optional() }),
  upgrades: {
    1: z.looseObject({ recipe: z.unknown() }).transform(({ recipe, ...rest }) => ({ ...rest, serialized: recipe })),
  },
};

export const PROGRESS = {
  file: "progress.skerry",
  name: "skerry-progress",
  version: 2,
  schema: z.object({ id: z.string(), saved: snapshotSchema, seconds: z.number() }),
  upgrades: {
    1: z
      .looseObject({ cut: z.object({ ledger: z.unknown(), shards: z.array(shardV1) }) })
      .transform(({ cut: { ledger, shards }, ...rest }) => ({ ...rest, saved: { state: ledger, shards } })),
  },
};
