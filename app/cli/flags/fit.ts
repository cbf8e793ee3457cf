import { checkedFitOptions, DEFAULT_GENERATIONS } from "../../../fit/options.ts";
import { LOSS_NAMES } from "../../../fit/tuning/loss.ts";
import { FUNCTION_NAMES } from "../../../problems/regression/functions/index.ts";
import { nameAmong, namesAmong } from "./choices.ts";
import { flagGroup, type GivenIn, number, share, text, texts, UnreadableValue } from "./flag.ts";
import type { watchFlags } from "./output.ts";
import type { PlacementFlags } from "./placement.ts";
import { columnFlags, fileFlags } from "./tables/table-flags.ts";

const files = flagGroup({
  flags: {
    ...columnFlags.flags,
    weights: { ...text("<column>"), help: "the column that says how much each row counts, such as 1/σ²" },
    test: { ...text("<table>"), help: "score every formula on these rows too, which decide nothing" },
    ...fileFlags.flags,
    save: { ...text("<file>"), help: "write the choice and the front there, for skerry predict and skerry export" },
    report: { ...text("<file>"), help: "write a page there with the formula, the front, predictions and residuals" },
    json: { help: "print the result as one line of JSON" },
  },
});

const units = {
  placeholder: "[list]",
  read(typed: string): Record<string, string> {
    const pairs = typed.split(",").map((pair) =>
      /^(.+)=([^=]*)$/s
        .exec(pair.trim())
        ?.slice(1)
        .map((side) => side.trim()),
    );
    if (pairs.includes(undefined)) throw new UnreadableValue("It must look like v=m/s,t=s.");
    return Object.fromEntries(pairs as string[][]);
  },
} as const;

export const searchFlags = flagGroup({
  calls: ["fit"],
  defaults: { ...checkedFitOptions({ generations: DEFAULT_GENERATIONS }), start: undefined, units: undefined },
  flags: {
    seed: { ...number, help: "fixes the result", default: "drawn, and printed" },
    generations: { ...number, help: "how long to search" },
    seconds: { ...number, help: "search for this long instead, and report the generations reached" },
    maxSize: { ...number, help: "the most numbers, columns and operations in a formula" },
    functions: { ...namesAmong("function", FUNCTION_NAMES), help: "+ and *, with any of" },
    loss: { ...nameAmong("loss", ["auto", ...LOSS_NAMES]), help: "what a miss costs" },
    holdOut: { ...share, help: "the share of the rows that the search never sees" },
    start: { ...texts("<formula>"), help: "start from this formula too, written as fit prints them" },
    units: { ...units, help: 'make units agree: those in names such as "v [m/s]", or given as v=m/s,t=s' },
    checkpoint: { ...text("<dir>"), help: "keep the search's checkpoint there, and go on from one that is there" },
  },
});

export const fitFlags = [files, searchFlags] as const;
export type FitFlags = GivenIn<typeof fitFlags> & PlacementFlags & GivenIn<typeof watchFlags>;
