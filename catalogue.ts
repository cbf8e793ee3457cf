import type { Catalogue } from "./actors/recipe.ts";
import * as parts from "./parts.ts";

export const catalogue: Catalogue = new Map(Object.values(parts).map((create) => [create.kind, create]));
