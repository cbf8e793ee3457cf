import {
  type Cellular,
  cellular,
  type Islands,
  islands,
  type Model,
  panmictic,
} from "../../../actors/experiment/models.ts";
import { InputError } from "../../../core/input-error.ts";
import type { Topology } from "../../../core/migration/topology.ts";
import { NEIGHBORHOODS } from "../../../core/population/torus.ts";
import * as parts from "../../../parts.ts";
import type { ModelFlags } from "../usage/experiment.ts";
import { choose, chooseName, given, overridden, refuseFlags } from "./choices.ts";
import { measureNamed } from "./measures.ts";

const ISLAND_FLAGS = [
  "islands",
  "topology",
  "migrateEvery",
  "migrationRate",
  "migrationLag",
  "send",
  "replace",
  "migrateWhenFalling",
] as const;
const GRID_FLAGS = ["grid", "blocks", "neighborhood", "replacement"] as const;

const TOPOLOGIES = {
  random: parts.randomTopology,
  ring: parts.ring,
  "two-way-ring": parts.twoWayRing,
  star: parts.star,
  complete: parts.complete,
  torus: parts.torus,
  hypercube: parts.hypercube,
  "small-world": parts.smallWorld,
};
const EMIGRANTS = {
  best: parts.sendBest,
  random: parts.sendRandom,
  tournament: parts.sendByTournament,
  "most-distant": parts.sendMostDistant,
};
const REPLACED = { worst: parts.replaceWorst, random: parts.replaceRandom, "most-similar": parts.replaceMostSimilar };
const REPLACEMENTS = { direct: parts.direct, greedy: parts.greedy, probabilistic: parts.probabilistic };

/**
 * The model that the flags describe. Without --model, a module's own stands; failing that the flags decide,
 * and with none of those it is left to the preset.
 */
export function modelFrom(flags: ModelFlags, own: Model | undefined): Model | undefined {
  const uses = (names: readonly (keyof ModelFlags)[]): boolean => names.some((name) => flags[name] !== undefined);
  const implied = uses(ISLAND_FLAGS) ? "islands" : uses(GRID_FLAGS) ? "cellular" : undefined;
  const kind =
    flags.model === undefined
      ? (own?.kind ?? implied)
      : chooseName("model", flags.model, ["panmictic", "islands", "cellular"]);
  if (kind === "islands") return islandsFrom(flags, own?.kind === kind ? own : islands());
  refuseFlags(flags, ISLAND_FLAGS, "needs --model islands");
  if (kind === "cellular") return cellularFrom(flags, own);
  refuseFlags(flags, GRID_FLAGS, "needs --model cellular");
  return kind && panmictic();
}

function islandsFrom(flags: ModelFlags, { kind, ...own }: Islands): Islands {
  const areGrids = flags.grid !== undefined || own.each?.model?.kind === "cellular";
  if (!areGrids) refuseFlags(flags, GRID_FLAGS, "needs --model cellular, or --grid to make each island a grid");
  const migration = overridden(own.migration, {
    every: flags.migrateEvery,
    rate: flags.migrationRate,
    lag: flags.migrationLag,
    send: given(flags.send, (name) => choose("choice of migrants", name, EMIGRANTS)()),
    replace: given(flags.replace, (name) => choose("choice of whom to replace", name, REPLACED)()),
    when: given(flags.migrateWhenFalling, (name) => parts.whenFalling({ measure: measureNamed(name) })),
  });
  const each = areGrids ? { ...own.each, model: cellularFrom(flags, own.each?.model) } : undefined;
  return islands(
    overridden(own, { count: flags.islands, topology: given(flags.topology, topologyNamed), migration, each }),
  );
}

function cellularFrom(flags: ModelFlags, base: Model | undefined): Cellular {
  const { kind, ...own } = base?.kind === "cellular" ? base : cellular();
  return cellular(
    overridden(own, {
      grid: flags.grid,
      blocks: flags.blocks,
      neighborhood: given(flags.neighborhood, (name) => chooseName("neighborhood", name, NEIGHBORHOODS)),
      replacement: given(flags.replacement, (name) => choose("replacement", name, REPLACEMENTS)()),
    }),
  );
}

function topologyNamed(name: string): Topology {
  if (!/^\s*\d/.test(name)) return choose("topology", name, TOPOLOGIES)();
  const edges = name.split(",").map((edge): [number, number] => {
    const [, from, to] = /^\s*(\d+):(\d+)\s*$/.exec(edge) ?? [];
    if (from === undefined)
      throw new InputError(`--topology has the edge "${edge}", but an edge is written from:to, as in 0:1`);
    return [Number(from), Number(to)];
  });
  return parts.edgeList({ edges });
}
