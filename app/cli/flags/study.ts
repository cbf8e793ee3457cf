import { burke } from "../../../studies/papers/burke.ts";
import { folino } from "../../../studies/papers/folino.ts";
import { flagGroup, type GivenIn, number, text } from "./flag.ts";
import { natsFlags } from "./placement.ts";

const runs = flagGroup({
  calls: ["runStudy"],
  flags: {
    out: {
      ...text("<dir>"),
      help: "the folder for the report and the data; a study that was begun there goes on",
      default: "the study's name, such as sweep for sweep.ts",
    },
    force: { help: "replace files in the folder that have an output's name and hold something else" },
    runs: {
      ...number,
      help: "runs in each group; more than the folder has extend its study",
      default: `the study's; burke ${burke.runs}, folino ${folino.runs}`,
    },
    seed: { ...number, help: "the first seed", default: "the study's, or 1" },
    threads: { ...number, help: "how many runs go at once; 1 runs in process", default: "one a core" },
  },
});

export const studyFlags = [runs, natsFlags] as const;
export type StudyFlags = GivenIn<typeof studyFlags>;
