import { createHash } from "node:crypto";
import { z } from "zod";
import { VERSION } from "../../platform/node/own-package.ts";
import type { StoredFormat } from "../../platform/node/stored-file.ts";
import type { Design } from "../design/design.ts";
import { trySerialize } from "../lanes.ts";

const schema = z.object({
  title: z.string(),
  version: z.string(),
  seed: z.number(),
  runs: z.number(),
  /** Of every group's settings, tables and code. */
  digest: z.string(),
});

/** What decides a study's runs. Labels, targets and the review do not, so they may change between two starts. */
export type Identity = z.output<typeof schema>;

export const IDENTITY_FORMAT: StoredFormat<Identity> = { name: "skerry-study", version: 1, schema };

export function identityOf({ title, seed, runs, groups }: Design): Identity {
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
  return { title, version: VERSION, seed, runs, digest: hash.digest("hex") };
}

/** How the saved study differs from the wanted one, if it does. */
export function differenceBetween(saved: Identity, wanted: Identity): string | undefined {
  if (saved.version !== wanted.version) return `was run by Skerry ${saved.version}, not ${wanted.version}`;
  if (saved.seed !== wanted.seed) return `has the seed ${saved.seed}, not ${wanted.seed}`;
  if (saved.digest !== wanted.digest) return "has other settings, data or code";
  if (saved.runs !== wanted.runs) return `has ${saved.runs} runs in each group, not ${wanted.runs}`;
  return undefined;
}
