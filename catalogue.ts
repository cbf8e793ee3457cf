import type { Catalogue } from "./actors/experiment/serialization.ts";
import * as fitParts from "./fit/parts.ts";
import * as parts from "./parts.ts";

/** The parts of `fit` are not exported, but threads and workers must be able to build them. */
export const catalogue: Catalogue = new Map(
  Object.values({ ...parts, ...fitParts }).map((create) => [create.kind, create]),
);
