import { z } from "zod";
import { parseOptions, shaped } from "../../core/parts/options.ts";
import type { Figures, RunFigures } from "../../metrics/figures.ts";
import { type Measure, measureSchema } from "../../metrics/measure.ts";
import type { Command } from "./commands.ts";

/** What a controller sees of a generation. */
export interface ControllerEvent<Name extends string = string> extends RunFigures<Name> {
  /** Each deme's own figures. A run of one deme has one. */
  readonly demes: readonly (Figures<Name> & { readonly deme: number })[];
  /** Whether higher fitness is better. */
  readonly maximize: boolean;
}

/** Steers a run. It is a pure fold over the generations, so it sends the same commands wherever the run is placed. */
export interface Controller<State = unknown, Name extends string = string> {
  /** Shown as the `source` of its commands. @default "controller 1", and so on */
  readonly name?: string;
  /** It reads these, even if the run has others of the same names. If it has none, they are added to its own. */
  readonly measures?: readonly Measure<Name>[];
  /** Selections, operators, topologies and policies of your own that its commands may hold. */
  readonly parts?: readonly object[];
  /** Its state before generation 0. States go into checkpoints, so they are plain data. */
  readonly start?: State;
  /** Gives its next state. */
  react(state: State, event: ControllerEvent<Name>, send: (command: Command) => void): State;
}

const shape = {
  name: z.string().min(1).optional(),
  measures: z.array(measureSchema, { error: "must be a list of measures" }).optional(),
  parts: z.array(z.unknown(), { error: "must be a list of parts" }).optional(),
  start: z.unknown().optional(),
  react: z.custom((value) => typeof value === "function", {
    error: "must be a function: (state, event, send) => state",
  }),
};

export const controllerSchema = shaped<Controller>(shape, "a controller, such as restartOnStagnation()");

/** Checks a controller, and gives it its types: `react` sees exactly the listed measures. */
export function defineController<State = undefined, Name extends string = never>(
  controller: Controller<State, Name>,
): Controller<State, Name> {
  parseOptions("defineController", z.strictObject(shape), controller);
  return controller;
}
