import {
  type Cellular,
  cellular,
  DEFAULT_ISLANDS,
  type Islands,
  islands,
  type Model,
  panmictic,
} from "../../../actors/experiment/models.ts";
import { InputError } from "../../../core/input-error.ts";
import type { Emigration, Immigration } from "../../../core/migration/policies.ts";
import type { Topology } from "../../../core/migration/topology.ts";
import type { Replacement } from "../../../core/population/replacement.ts";
import { NEIGHBORHOODS } from "../../../core/population/torus.ts";
import { edgeList, whenFalling } from "../../../parts.ts";
import { nameAmong, overridden, refuseFlags } from "./choices.ts";
import { blaming, flagGroup, type GivenIn, namesIn, number, optionsFrom, pair, share } from "./flag.ts";
import { measureNamed } from "./measures.ts";
import { partNamed } from "./parts.ts";

const topology = partNamed<Topology>("topology");

const modelFlag = flagGroup({
  heading: "The model",
  calls: ["evolve"],
  flags: {
    model: {
      ...nameAmong("model", ["panmictic", "islands", "cellular"]),
      help: "who may mate with whom",
      default: "four islands that differ",
    },
  },
});

const islandFlags = flagGroup({
  heading: "Islands (the defaults are those of --model islands)",
  calls: ["islands"],
  defaults: islands({ count: DEFAULT_ISLANDS }),
  flags: {
    islands: { ...number, option: "count", help: "how many" },
    topology: {
      ...topology,
      read: (typed: string) => (/^\s*\d/.test(typed) ? edgesIn(typed) : topology.read(typed)),
      help: "edges such as 0:1,1:2, or one of",
    },
  },
});

const migrationFlags = flagGroup({
  calls: ["islands.migration"],
  defaults: islands().migration,
  flags: {
    migrateEvery: { ...number, option: "every", help: "generations between migrations" },
    migrationRate: { ...share, option: "rate", help: "the share of a deme that it sends" },
    migrationLag: { ...number, option: "lag", help: "generations that migrants are on their way" },
    send: { ...partNamed<Emigration>("emigration", "choice of migrants"), help: "who leaves" },
    replace: { ...partNamed<Immigration>("immigration", "choice of whom to replace"), help: "whom they replace" },
    migrateWhenFalling: {
      placeholder: "<measure>",
      read: (name: string) => whenFalling({ measure: measureNamed(name) }),
      option: "when",
      help: "send only when the deme's own measure has fallen",
    },
  },
});

const gridFlags = flagGroup({
  heading: "Grids",
  calls: ["cellular"],
  defaults: cellular(),
  flags: {
    grid: {
      ...pair("<WxH>", /^(\d+)\s*[x×]\s*(\d+)$/i, "40x25"),
      help: "the torus; with --model islands, each island's",
      default: "the squarest",
    },
    blocks: { ...number, help: "actors that share the grid", default: "one a thread or worker" },
    neighborhood: { ...nameAmong("neighborhood", NEIGHBORHOODS), help: "a cell's neighbours" },
    replacement: { ...partNamed<Replacement>("replacement"), help: "when a child takes its cell" },
  },
});

export const modelFlags = [modelFlag, islandFlags, migrationFlags, gridFlags] as const;
export type ModelFlags = GivenIn<typeof modelFlags>;

const ISLAND_FLAGS = [...namesIn(islandFlags), ...namesIn(migrationFlags)];
const GRID_FLAGS = namesIn(gridFlags);

/**
 * The model that the flags describe. Without --model, a module's own stands; failing that the flags decide,
 * and with none of those it is left to the preset.
 */
export function modelFrom(flags: ModelFlags, own: Model | undefined): Model | undefined {
  const uses = (names: readonly (keyof ModelFlags)[]): boolean => names.some((name) => flags[name] !== undefined);
  const implied = uses(ISLAND_FLAGS) ? "islands" : uses(GRID_FLAGS) ? "cellular" : undefined;
  const kind = flags.model ?? own?.kind ?? implied;
  if (kind === "islands") return islandsFrom(flags, own?.kind === kind ? own : islands());
  refuseFlags(flags, ISLAND_FLAGS, "needs --model islands");
  if (kind === "cellular") return cellularFrom(flags, own);
  refuseFlags(flags, GRID_FLAGS, "needs --model cellular");
  return flags.model ? panmictic() : own;
}

function islandsFrom(flags: ModelFlags, { kind, ...own }: Islands): Islands {
  const areGrids = flags.grid !== undefined || own.each?.model?.kind === "cellular";
  if (!areGrids) refuseFlags(flags, GRID_FLAGS, "needs --model cellular, or --grid to make each island a grid");
  const migration = { ...own.migration, ...optionsFrom(migrationFlags, flags) };
  const each = areGrids ? { ...own.each, model: cellularFrom(flags, own.each?.model) } : undefined;
  return islands(overridden(own, { ...optionsFrom(islandFlags, flags), migration, each }));
}

function cellularFrom(flags: ModelFlags, base: Model | undefined): Cellular {
  const { kind, ...own } = base?.kind === "cellular" ? base : cellular();
  return cellular({ ...own, ...optionsFrom(gridFlags, flags) });
}

function edgesIn(typed: string): Topology {
  const edges = typed.split(",").map((edge): [number, number] => {
    const [, from, to] = /^\s*(\d+):(\d+)\s*$/.exec(edge) ?? [];
    if (from === undefined)
      throw new InputError(`--topology has the edge "${edge}", but an edge is written from:to, as in 0:1`);
    return [Number(from), Number(to)];
  });
  return blaming("a deme in --topology", () => edgeList({ edges }));
}
