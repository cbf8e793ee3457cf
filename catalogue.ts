import type { Catalogue } from "./actors/experiment/serialization.ts";
import * as parts from "./parts.ts";

export const catalogue: Catalogue = new Map(Object.values(parts).map((create) => [create.kind, create]));
