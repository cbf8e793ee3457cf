import fc from "fast-check";
import { z } from "zod";
import { islands } from "../../../actors/experiment/models.ts";
import { planOf } from "../../../actors/experiment/plan.ts";
import { Directions } from "../../../actors/steering/apply.ts";
import type { Controller } from "../../../actors/steering/controller.ts";
import { type Observation, type Reactions, react } from "../../../actors/steering/react.ts";
import type { SteeredRun } from "../../../actors/steering/settings.ts";
import type { Problem } from "../../../core/problem.ts";
import { Reading } from "../../../metrics/observers/measure-set.ts";
import type { StopRule } from "../../../metrics/observers/stop-rule.ts";
import { decode, encode } from "../../../platform/cbor.ts";
import { parity } from "../../../problems/boolean/parity.ts";
import { checkLaws, ensure, ensureEqual, type LawOptions, type Laws } from "../verdict.ts";

export interface ControllerLawOptions extends LawOptions {
  /** What its commands are meant for. @default even-5-parity */
  readonly problem?: Problem;
  /** @default 4 */
  readonly demes?: number;
}

interface Example {
  /** For each generation and deme, a number from which all its figures are made. */
  readonly levels: readonly (readonly number[])[];
}

/** Throws a `LawError` unless a controller's commands are valid, and depend only on its state and the figures. */
export function checkController(
  controller: Controller | StopRule,
  { problem = parity({ bits: 5 }), demes = 4, ...options }: ControllerLawOptions = {},
): void {
  const plan = planOf({
    problem,
    preset: "folino",
    model: islands({ count: demes }),
    stop: [controller],
    seed: 0,
  });

  function observe(generation: number, levels: readonly number[]): Observation {
    const seen = (level: number): Observation["whole"] => {
      const reading = new Reading();
      for (const measure of plan.measures) reading.values.set(measure, level);
      const figures = {
        generation,
        best: 1 + level,
        meanSize: 1 + 10 * level,
        measures: reading.byName(plan.measures),
      };
      return { reading, figures: { ...figures, evaluations: plan.population * (generation + 1), improvedAt: 0 } };
    };
    return { whole: seen(Math.min(...levels)), demes: levels.map(seen) };
  }

  function steer({ levels }: Example, kept = (states: unknown[]): unknown[] => states): Reactions[] {
    let states: unknown[] | undefined;
    return levels.map((level, generation) => {
      const reactions = react(plan, observe(generation, level), states);
      states = kept(reactions.states);
      return reactions;
    });
  }

  const commandsOf = (all: readonly Reactions[]): unknown => all.flatMap(({ commands }) => commands);
  const laws: Laws<Example> = {
    "sends only commands that a run takes"(example) {
      let steered: SteeredRun | undefined;
      for (const [generation, { commands, refusals }] of steer(example).entries()) {
        const directions = new Directions(plan, generation + 1, steered);
        const [cause] = [...refusals, ...commands.flatMap(({ command }) => directions.add(command) ?? [])];
        ensure(!cause, () => cause);
        steered = directions.steered;
      }
    },
    "remembers nothing but its state"(example) {
      ensureEqual(commandsOf(steer(example)), commandsOf(steer(example)), "when the same generations came again");
    },
    "has a state that a checkpoint keeps"(example) {
      const stored = (states: unknown[]): unknown[] => decode(z.array(z.unknown()), encode(states)) ?? [];
      ensureEqual(
        commandsOf(steer(example, stored)),
        commandsOf(steer(example)),
        "when its state was stored and read again",
      );
    },
  };

  // Spells of equal figures, since stagnation and collapse take time.
  const spell = fc.tuple(fc.array(fc.nat(8), { minLength: demes, maxLength: demes }), fc.integer({ min: 1, max: 30 }));
  const levels = fc
    .array(spell, { minLength: 1, maxLength: 4 })
    .map((spells) => spells.flatMap(([level, length]) => Array.from({ length }, () => level)));
  checkLaws("controller", fc.record({ levels }), laws, options);
}
