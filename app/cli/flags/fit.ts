import { checkedFitOptions, DEFAULT_GENERATIONS } from "../../../fit/fit.ts";
import { FUNCTION_NAMES } from "../../../problems/regression/functions/index.ts";
import { namesAmong } from "./choices.ts";
import { flagGroup, type GivenIn, number, text } from "./flag.ts";
import { watchFlags } from "./output.ts";
import { placementFlags } from "./placement.ts";
import { columnFlags, fileFlags } from "./table-flags.ts";

const files = flagGroup({
  flags: {
    ...columnFlags.flags,
    ...fileFlags.flags,
    save: { ...text("<file>"), help: "write the choice and the front there, for skerry predict and skerry export" },
    report: { ...text("<file>"), help: "write a page there with the formula, the front, predictions and residuals" },
    json: { help: "print the result as one line of JSON" },
  },
});

export const searchFlags = flagGroup({
  calls: ["fit"],
  defaults: checkedFitOptions({ generations: DEFAULT_GENERATIONS }),
  flags: {
    seed: { ...number, help: "fixes the result", default: "drawn, and printed" },
    generations: { ...number, help: "how long to search" },
    seconds: { ...number, help: "search for this long instead, and report the generations reached" },
    maxSize: { ...number, help: "the most numbers, columns and operations in a formula" },
    functions: { ...namesAmong("function", FUNCTION_NAMES), help: "+ and *, with any of" },
  },
});

export const fitFlags = [files, searchFlags, ...placementFlags, ...watchFlags] as const;
export type FitFlags = GivenIn<typeof fitFlags>;
