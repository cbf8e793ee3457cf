import { createHash } from "node:crypto";
import { z } from "zod";
import { PRESET_NAMES } from "../../actors/experiment/presets.ts";
import { VERSION } from "../../core/version.ts";
import type { StoredFormat } from "../../platform/node/files/stored-file.ts";
import type { Design } from "../design/design.ts";
import { trySerialize } from "../run-pool.ts";

const schema = z.object({
  title: z.string(),
  seed: z.number(),
  /** In each group, when the study was begun. The saved runs' names depend on it. */
  runs: z.number(),
  /** The runs in each group after the latest extension that was finished. */
  extendedTo: z.number().optional(),
  /** For the settings that name none: Skerry's default when the study was begun. */
  defaultPreset: z.enum(PRESET_NAMES),
  /** Of every group's settings, tables and code. Versions describe those differently, so it holds for one only. */
  digest: z.object({ version: z.string(), value: z.string() }).optional(),
});

/** What decides a study's runs. Labels, targets, the review and further runs do not, so they may change between two starts. */
export type Identity = z.output<typeof schema>;

export const IDENTITY_FORMAT: StoredFormat<Identity> = {
  name: "skerry-study",
  version: 2,
  schema,
  upgrades: { 1: z.looseObject({}).transform(({ digest, ...rest }) => ({ ...rest, defaultPreset: "folino" })) },
};

export function identityOf({ title, seed, runs, defaultPreset, groups }: Design): Identity {
  const hash = createHash("sha256");
  const columns = new Map<unknown, number>();

  // A table that every group shares is read once.
  function shorten(_: string, value: unknown): unknown {
    if (!ArrayBuffer.isView(value)) return value;
    if (!columns.has(value)) hash.update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return columns.set(value, columns.get(value) ?? columns.size).get(value);
  }

  for (const { index, setups } of groups) {
    for (const { experiment, settings } of setups) {
      const serialized = trySerialize(experiment);
      hash.update(JSON.stringify([index, settings, serialized?.experiment, serialized?.module?.digest], shorten));
    }
  }
  return { title, seed, runs, defaultPreset, digest: { version: VERSION, value: hash.digest("hex") } };
}

/** If they cannot be, only repeating saved runs shows whether two studies are the same. */
export function digestsCompare(saved: Identity, wanted: Identity): boolean {
  return saved.digest?.version === wanted.digest?.version;
}

/** How the saved study differs from the wanted one, as far as their identities show. */
export function differenceBetween(saved: Identity, wanted: Identity): string | undefined {
  if (saved.seed !== wanted.seed) return `has the seed ${saved.seed}, not ${wanted.seed}`;
  if (!digestsCompare(saved, wanted) || saved.digest?.value === wanted.digest?.value) return undefined;
  const hint = " (editing `runs` in a module that has parts of its own changes its code; give --runs instead)";
  return `has other settings, data or code${wanted.runs > (saved.extendedTo ?? saved.runs) ? hint : ""}`;
}
