import { z } from "zod";
import { entryOf } from "../collections.ts";
import { InputError } from "../input-error.ts";
import { probability, wholeNumber } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import { blockOf, squarestShape } from "../population/torus.ts";
import { Random } from "../random.ts";
import type { Topology } from "./topology.ts";
import { MAX_DEMES, topologySchema } from "./topology.ts";

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const anotherDeme = (deme: number, count: number, random: Random): number => (deme + 1 + random.int(count - 1)) % count;

/** Each deme sends to the next. */
export const ring = definePart({
  role: "topology",
  name: "ring",
  description: "Each deme sends to the next",
  create:
    (): Topology =>
    ({ deme, count }) => [(deme + 1) % count],
});

export const twoWayRing = definePart({
  role: "topology",
  name: "twoWayRing",
  description: "Each deme sends to the next and the previous",
  create:
    (): Topology =>
    ({ deme, count }) => [(deme + 1) % count, (deme + count - 1) % count],
});

/** Deme 0 sends to all the others, and they send to it. */
export const star = definePart({
  role: "topology",
  name: "star",
  description: "A hub exchanges with all the others",
  create:
    (): Topology =>
    ({ deme, count }) =>
      deme === 0 ? upTo(count) : [0],
});

export const complete = definePart({
  role: "topology",
  name: "complete",
  description: "Each deme sends to all the others",
  create:
    (): Topology =>
    ({ count }) =>
      upTo(count),
});

/** The demes lie on the squarest torus that they fill, and send to the four beside them. */
export const torus = definePart({
  role: "topology",
  name: "torus",
  description: "Each deme sends to its four neighbours on a torus",
  create:
    (): Topology =>
    ({ deme, count }) => {
      const [width, height] = squarestShape(count);
      return [...blockOf({ width, height, neighborhood: "von-neumann" }, deme, 1).cells];
    },
});

/** Demes whose numbers differ in one bit exchange. Corners past the last deme are left out. */
export const hypercube = definePart({
  role: "topology",
  name: "hypercube",
  description: "Each deme sends to those whose number differs in one bit",
  create:
    (): Topology =>
    ({ deme, count }) =>
      upTo(32 - Math.clz32(count - 1))
        .map((bit) => deme ^ (1 << bit))
        .filter((corner) => corner < count),
});

/** Folino et al.'s choice: each deme sends to one other, drawn afresh in every epoch. */
export const randomTopology = definePart({
  role: "topology",
  name: "randomTopology",
  description: "Links are drawn anew at each epoch",
  create:
    (): Topology =>
    ({ deme, count, random }) => [anotherDeme(deme, count, random)],
});

/**
 * After Watts and Strogatz: a ring with links to `reach` demes on each side (default 2), each link redirected to a
 * random deme with probability `rewiring` (default 0.1). The seed fixes it for the whole run.
 */
export const smallWorld = definePart({
  role: "topology",
  name: "smallWorld",
  description: "A ring with some links rewired at random",
  schema: z.strictObject({ reach: wholeNumber(1, MAX_DEMES).default(2), rewiring: probability.default(0.1) }),
  create:
    ({ reach, rewiring }): Topology =>
    ({ deme, count, seed }) => {
      const random = new Random({ seed, purpose: "smallWorld", deme });
      return upTo(Math.min(reach, count - 1))
        .flatMap((step) => [(deme + step + 1) % count, (deme + count - step - 1) % count])
        .map((target) => (random.chance(rewiring) ? anotherDeme(deme, count, random) : target));
    },
});

const demeNumber = wholeNumber(0, MAX_DEMES - 1);

/** One-way links, each given as [from, to]. */
export const edgeList = definePart({
  role: "topology",
  name: "edgeList",
  description: "The links that are listed",
  schema: z.strictObject({ edges: z.array(z.tuple([demeNumber, demeNumber])) }),
  create: ({ edges }): Topology => {
    const targets = new Map<number, number[]>();
    for (const [from, to] of edges) entryOf(targets, from, () => []).push(to);
    const last = edges.reduce((highest, edge) => Math.max(highest, ...edge), 0);
    return ({ deme, count }) => {
      if (last >= count) throw new InputError(`the edge list names deme ${last}, but the demes are 0 to ${count - 1}`);
      return targets.get(deme) ?? [];
    };
  },
});

/** Every link of every topology in `of`. */
export const union = definePart({
  role: "topology",
  name: "union",
  description: "The links of several topologies",
  schema: z.strictObject({ of: z.array(topologySchema) }),
  create:
    ({ of }): Topology =>
    (query) =>
      of.flatMap((topology) => topology(query)),
});

/**
 * A topology of topologies. The demes form `groups` equal runs, each linked by `within`.
 * The first deme of each group speaks for it, and those are linked by `between`.
 */
export const nested = definePart({
  role: "topology",
  name: "nested",
  description: "Groups of demes, with links within and between them",
  schema: z.strictObject({ groups: wholeNumber(1, MAX_DEMES), within: topologySchema, between: topologySchema }),
  create:
    ({ groups, within, between }): Topology =>
    (query) => {
      const size = query.count / groups;
      if (!Number.isInteger(size))
        throw new InputError(`nested: ${query.count} demes do not split into ${groups} groups`);
      const ask = (name: string, topology: Topology, deme: number, count: number): readonly number[] => {
        const targets = topology({ ...query, deme, count });
        const stray = targets.find((target) => !(Number.isInteger(target) && target >= 0 && target < count));
        if (stray === undefined) return targets;
        throw new InputError(`nested: "${name}" sends ${deme} to ${stray}, but may only name 0 to ${count - 1}`);
      };
      const member = query.deme % size;
      const gateway = query.deme - member;
      const inside = ask("within", within, member, size).map((target) => gateway + target);
      return member > 0
        ? inside
        : [...inside, ...ask("between", between, gateway / size, groups).map((group) => group * size)];
    },
});
