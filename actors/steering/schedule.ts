import { z } from "zod";
import { entryOf } from "../../core/collections.ts";
import { natural, parseOptions } from "../../core/parts/options.ts";
import type { Plan } from "../experiment/plan.ts";
import type { CommandData } from "./commands.ts";

export const stampedCommandSchema = z.object({
  /** The one in which it takes effect. A `stop` makes that the last. */
  generation: natural,
  command: z.custom<CommandData>((value) => typeof (value as CommandData | undefined)?.type === "string"),
  /** The name of the controller that sent it, or "hand". */
  source: z.string(),
});

export type StampedCommand = z.output<typeof stampedCommandSchema>;

/** The generation in which a command will take effect, or why it will not. */
export type CommandOutcome = { readonly generation: number } | { readonly refused: string };

export const BY_HAND = "hand";
export const MOST_COMMANDS = 20_000;

/**
 * A command finds actors that have run ahead too far on, and they must go back. So after one they keep in step with the
 * supervisor for this many generations, as more are likely.
 */
const IN_STEP_GENERATIONS = 64;

/** The commands that were sent by hand or are being replayed. They are kept for as long as the run may go back before them. */
export class CommandSchedule {
  private readonly byGeneration = new Map<number, StampedCommand[]>();
  private latest = Number.NEGATIVE_INFINITY;

  constructor(commands: readonly StampedCommand[]) {
    for (const command of commands) this.add(command);
  }

  get all(): StampedCommand[] {
    return [...this.byGeneration.values()].flat();
  }

  add(stamped: StampedCommand): void {
    const { generation, command } = stamped;
    entryOf(this.byGeneration, generation, () => []).push(stamped);
    if (command.type !== "stop") this.expect(generation);
  }

  /** Notes that commands take effect in a generation. */
  expect(generation: number): void {
    this.latest = Math.max(this.latest, generation);
  }

  inStepAfter(generation: number): boolean {
    return generation < this.latest + IN_STEP_GENERATIONS;
  }

  changesIn(generation: number): StampedCommand[] {
    return this.byGeneration.get(generation)?.filter(({ command }) => command.type !== "stop") ?? [];
  }

  stopIn(generation: number): StampedCommand | undefined {
    return this.byGeneration.get(generation)?.find(({ command }) => command.type === "stop");
  }

  forgetBefore(generation: number): void {
    for (const kept of this.byGeneration.keys()) {
      if (kept >= generation) return;
      this.byGeneration.delete(kept);
    }
  }
}

/** The commands among some events that a run must be sent to repeat them. Its own controllers will send theirs. */
export function commandsIn({ controllers }: Plan, events: readonly { readonly type: string }[]): StampedCommand[] {
  const logged = events.filter(({ type }) => type === "command");
  return parseOptions("evolve", z.object({ replay: z.array(stampedCommandSchema) }), { replay: logged })
    .replay.filter(({ source }) => !controllers.some(({ name }) => name === source))
    .sort((a, b) => a.generation - b.generation);
}
