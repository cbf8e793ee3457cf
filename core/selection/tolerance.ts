import { numberBetween } from "../parts/options.ts";

/** A case counts as solved up to this error. */
export const tolerance = numberBetween(0, 1e300).default(0);
