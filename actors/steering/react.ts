import { isThenable } from "../../core/awaitable.ts";
import { messageOf } from "../../core/input-error.ts";
import type { Figures, RunFigures } from "../../metrics/figures.ts";
import type { Reading } from "../../metrics/observers/measure-set.ts";
import type { Plan } from "../experiment/plan.ts";
import { causeOf } from "./apply.ts";
import type { ControllerEvent } from "./controller.ts";
import { BY_HAND, MOST_COMMANDS, type StampedCommand } from "./schedule.ts";

/** A generation's figures, with the values of all the measures that were taken. */
export interface Observation {
  readonly whole: { readonly figures: RunFigures; readonly reading: Reading };
  readonly demes: readonly { readonly figures: Figures; readonly reading: Reading }[];
}

export interface Reactions {
  readonly states: unknown[];
  readonly commands: StampedCommand[];
  readonly refusals: string[];
}

export function refusalOf(source: string, cause: string): string {
  return `a command ${source === BY_HAND ? "sent by hand" : `from ${source}`} was refused: ${cause}`;
}

/** Shows each controller a generation. One that throws fails the run, as it is a setting. */
export function react(plan: Plan, { whole, demes }: Observation, before?: readonly unknown[]): Reactions {
  const { generation } = whole.figures;
  const commands: StampedCommand[] = [];
  const refusals: string[] = [];
  const states = plan.controllers.map(({ name: source, measures = [], start, react }, index) => {
    let reacting = true;
    function send(given: unknown): void {
      if (!reacting) throw new Error(`${source} may send commands only while it reacts; later ones go to run.send`);
      if (commands.length === MOST_COMMANDS)
        throw new Error(`it is past the limit of ${MOST_COMMANDS} commands in a generation`);
      try {
        const command = plan.codec.dataOf(given);
        commands.push({ generation: command.type === "stop" ? generation : generation + 1, command, source });
      } catch (error) {
        refusals.push(refusalOf(source, causeOf(error)));
      }
    }

    const seen = <Seen extends Figures>({ figures, reading }: { figures: Seen; reading: Reading }): Seen => ({
      ...figures,
      measures: { ...figures.measures, ...reading.strictly(measures) },
    });
    try {
      const event: ControllerEvent = {
        ...seen(whole),
        demes: demes.map((one, deme) => ({ ...seen(one), deme })),
        maximize: plan.problem.maximize ?? false,
      };
      // A copy, since a snapshot may still hold the last state.
      const state = react(copyOf(before ? before[index] : start), event, send);
      if (isThenable(state)) throw new Error("react must give its state at once, not a promise");
      return copyOf(state);
    } catch (cause) {
      throw new Error(`${source} failed in generation ${generation}: ${messageOf(cause)}`, { cause });
    } finally {
      reacting = false;
    }
  });
  return { states, commands, refusals };
}

function copyOf(state: unknown): unknown {
  return state === undefined || typeof state === "number" ? state : structuredClone(state);
}
