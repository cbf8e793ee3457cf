import { z } from "zod";
import { shaped } from "../../core/parts/options.ts";
import type { RunFigures } from "../figures.ts";
import { type Measure, measureSchema } from "../measure.ts";

/** Ends a run at the first generation that meets it. It is a pure fold, so that generation is the same anywhere. */
export interface StopRule<State = unknown> {
  /** Given in the result as `stoppedBy`. */
  readonly name: string;
  /** The rule reads these, even if the run has others of the same names. If it has none, they are added to its own. */
  readonly measures?: readonly Measure[];
  /** The state goes into checkpoints, so it is plain data. It starts as `undefined`. */
  update(state: State | undefined, figures: RunFigures): State;
  met(state: State): boolean;
}

export const stopRuleSchema = shaped<StopRule>(
  { name: z.string(), measures: z.array(measureSchema).optional(), update: z.function(), met: z.function() },
  "a stop rule",
);

/** A controller that can only stop its run. */
export interface Stopper<State = unknown> extends Pick<StopRule, "name" | "measures"> {
  react(state: State | undefined, figures: RunFigures, send: (command: { readonly type: "stop" }) => void): State;
}

export function stopper<State>(rule: StopRule<State>): Stopper<State> {
  return {
    name: rule.name,
    measures: rule.measures,
    react(before, figures, send) {
      const state = rule.update(before, figures);
      if (rule.met(state)) send({ type: "stop" });
      return state;
    },
  };
}
