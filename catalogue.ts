// Loads every built-in part, so that threads, workers and checkpoints can build each by its name.
import "./core/archive/elite-breeder.ts";
import "./actors/steering/for-hosts.ts";
import "./fit/parts.ts";
import "./parts.ts";

export { builtInParts as catalogue } from "./core/parts/part.ts";
