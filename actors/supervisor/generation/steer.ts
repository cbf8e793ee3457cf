import { InputError } from "../../../core/input-error.ts";
import type { RunEvent } from "../../events.ts";
import type { Plan } from "../../experiment/plan.ts";
import { Directions } from "../../steering/apply.ts";
import { react, refusalOf } from "../../steering/react.ts";
import { BY_HAND, type StampedCommand } from "../../steering/schedule.ts";
import type { RunState } from "../run-state.ts";
import type { GenerationRecord } from "./merge-generations.ts";

const MOST_BY_HAND = 1000;

/** A generation's commands, worked out before the actors make it, and the events that say what became of them. */
export interface Steer {
  readonly directions: Directions;
  readonly events: readonly RunEvent[];
}

export function steerOf(plan: Plan, before: RunState, commands: readonly StampedCommand[]): Steer {
  const directions = new Directions(plan, before.generation + 1, before.steered);
  const events = commands.map((stamped): RunEvent => {
    const cause = directions.add(stamped.command);
    return cause ? { type: "notice", message: refusalOf(stamped.source, cause) } : { type: "command", ...stamped };
  });
  return { directions, events };
}

/** Throws if a command sent by hand cannot follow the settings in force, and the earlier ones of its generation. */
export function checkNext(
  plan: Plan,
  state: RunState | undefined,
  earlier: readonly StampedCommand[],
  { generation, command }: StampedCommand,
): void {
  if (generation > plan.generations)
    throw new InputError(`the run ends with generation ${plan.generations}, before it could take effect`);
  if (earlier.length >= MOST_BY_HAND)
    throw new InputError(`it is past the limit of ${MOST_BY_HAND} commands sent by hand in a generation`);
  const directions = new Directions(plan, generation, state?.steered);
  // Only limits decide whether a later command fits.
  const limits = [...(state?.pending ?? []), ...earlier].filter(
    ({ command: { type } }) => type === "set" || type === "reset",
  );
  for (const stamped of command.type === "inject" || command.type === "set" ? limits : [])
    directions.add(stamped.command);
  const cause = directions.add(command);
  if (cause) throw new InputError(cause);
}

/** Completes a generation with the commands that took effect in it, and with what the controllers make of it. */
export function steered(plan: Plan, record: GenerationRecord, before?: RunState, steer?: Steer): GenerationRecord {
  if (plan.controllers.length === 0 && !steer && !before?.steered) return record;
  const { states, commands, refusals } = react(plan, record.observation, before?.controllerStates);
  const stop = record.state.ending ? undefined : commands.find(({ command }) => command.type === "stop");
  const state = {
    ...record.state,
    controllerStates: states,
    steered: steer?.directions.steered ?? before?.steered,
    pending: commands.filter(({ command }) => command.type !== "stop"),
  };
  const notices = refusals.map((message): RunEvent => ({ type: "notice", message }));
  return {
    ...record,
    state: stop ? stoppedBy(state, stop) : state,
    events: [
      ...(steer?.events ?? []),
      ...record.events,
      ...notices,
      ...(stop ? [{ type: "command", ...stop } as const] : []),
    ],
  };
}

export function stoppedBy(state: RunState, { command, source }: StampedCommand): RunState {
  return {
    ...state,
    ending: "stopped",
    stoppedBy: String(command.reason ?? (source === BY_HAND ? "command" : source)),
  };
}
