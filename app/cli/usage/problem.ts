import type { Command } from "commander";
import { listFlag, numberFlag } from "./values.ts";

export interface ProblemFlags {
  readonly steps?: number;
  readonly trail?: string;
  readonly target?: string;
  readonly functions?: string[];
  readonly constants?: boolean;
}

export function addProblemFlags(command: Command): Command {
  return command
    .optionsGroup("The ant:")
    .option("--steps <n>", "its budget of moves and turns (default: 400)", numberFlag)
    .option("--trail <file>", "a picture of # and . (default: Santa Fe)")
    .optionsGroup("A table:")
    .option("--target <column>", "the column to predict")
    .option("--functions <list>", "from +,-,*,/,square,sqrt,sin,cos,exp,log (default: +,-,*,/)", listFlag)
    .option("--constants", "allow random constants from -1 to 1");
}
