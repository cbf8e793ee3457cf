import { filter, type MonoTypeOperatorFunction, map, pipe, scan } from "rxjs";
import type { RunFigures } from "../figures.ts";
import type { StopRule } from "./stop-rule.ts";

/** A condition on a run so far. The same fold serves as an operator and as a stop rule. */
export type Fold<State> = Pick<StopRule<State>, "update" | "met">;

/** Passes each generation in which the condition comes to hold. */
export function onsets<State, Event extends RunFigures>({ update, met }: Fold<State>): MonoTypeOperatorFunction<Event> {
  return pipe(
    scan<Event, { event: Event; state: State; began: boolean }, undefined>((before, event) => {
      const state = update(before?.state, event);
      return { event, state, began: met(state) && !(before && met(before.state)) };
    }, undefined),
    filter(({ began }) => began),
    map(({ event }) => event),
  );
}
