import { match } from "ts-pattern";
import { InputError, messageOf, OptionError } from "../../core/input-error.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import { Forest } from "../../core/program/forest.ts";
import { type BreedingOptions, inheritBreeding } from "../experiment/breeding-options.ts";
import { checkDeme, checkPrograms } from "../experiment/feasibility.ts";
import type { Plan } from "../experiment/plan.ts";
import { idleCause } from "../experiment/unused-settings.ts";
import type { Directive } from "../protocol.ts";
import type { CommandData } from "./commands.ts";
import { breedingIn, changedMigration, type MigrationChange, type SteeredRun } from "./settings.ts";

/** What the commands of one generation come to. */
export class Directions {
  readonly generation: number;
  private readonly plan: Plan;
  private readonly breeding: unknown[];
  private migrations: SteeredRun["migrations"];
  private readonly restarted = new Set<number>();
  private readonly injected = new Map<number, readonly string[]>();

  constructor(plan: Plan, generation: number, before?: SteeredRun) {
    this.plan = plan;
    this.generation = generation;
    this.breeding = Array.from(plan.demes, (_, deme) => before?.breeding[deme]);
    this.migrations = before?.migrations ?? [];
  }

  get steered(): SteeredRun {
    return { breeding: this.breeding, migrations: this.migrations };
  }

  directiveFor(deme: number): Directive {
    const { generation, migrations } = this;
    return {
      generation,
      migrations,
      breeding: this.breeding[deme],
      restart: this.restarted.has(deme),
      programs: this.injected.get(deme) ?? [],
    };
  }

  /** Adds a command whole, or else not at all, and then gives the cause. */
  add(data: CommandData): string | undefined {
    try {
      this.apply(data);
      return undefined;
    } catch (error) {
      return causeOf(error);
    }
  }

  private apply(data: CommandData): void {
    const { plan, breeding, injected } = this;
    const command = plan.codec.commandOf(data);
    const one = "deme" in command ? command.deme : undefined;
    if (one !== undefined && one >= plan.demes.length)
      throw new InputError(`there is no deme ${one}: the demes are 0 to ${plan.demes.length - 1}`);
    const demes = one === undefined ? [...plan.demes.keys()] : [one];
    match(command)
      .with({ type: "set" }, ({ options }) => {
        const changes = demes.map((deme) => this.changed(deme, options));
        const changed = demes.map((deme, index) => ({
          ...plan.demes[deme],
          // A mutation may be set before its rate is, and so may a crossover.
          breeding: { ...breedingIn(plan, deme, changes[index]), mutationRate: 1 },
        }));
        for (const name of ["selection", "elite", "mutation"] as const) {
          const causes = changed.map((deme) => options[name] !== undefined && idleCause(name, deme, plan));
          if (causes.every(Boolean)) throw new InputError(`${name} ${causes[0]}`);
        }
        for (const [index, deme] of demes.entries()) breeding[deme] = changes[index];
      })
      .with({ type: "reset" }, () => {
        for (const deme of demes) breeding[deme] = undefined;
      })
      .with({ type: "restart" }, () => {
        for (const deme of demes) this.restarted.add(deme);
      })
      .with({ type: "inject" }, ({ programs }) => {
        const lists = demes.map((deme) => [...(injected.get(deme) ?? []), ...programs]);
        for (const [index, deme] of demes.entries()) {
          const limits = breedingIn(plan, deme, breeding[deme]);
          checkPrograms("programs", plan.problem, lists[index], limits, plan.demes[deme].size);
        }
        for (const [index, deme] of demes.entries()) injected.set(deme, lists[index]);
      })
      .with({ type: "rewire" }, ({ topology }) => this.changeMigration({ topology }))
      .with({ type: "migration" }, ({ options }) => this.changeMigration(options))
      .with({ type: "stop" }, () => {})
      .exhaustive();
  }

  /** As data, the deme's options that would then differ from the experiment's. */
  private changed(deme: number, options: BreedingOptions): unknown {
    const { plan } = this;
    const { problem } = plan;
    const planned = plan.demes[deme];
    const breeding = { ...inheritBreeding(breedingIn(plan, deme, this.breeding[deme]), options), initialPrograms: [] };
    checkDeme(problem, { ...planned, breeding }, plan.population);
    const { selection, crossover, mutation, elite } = breeding;
    if (!planned.grid && elite >= planned.size)
      throw new InputError(`an elite of ${elite} leaves no room in a deme of ${planned.size}`);
    // An `error` is awaited always or never, so the answer does not depend on which calls this process has made.
    const mustBeKept = problem.simulated || problem.awaited || problem.varies;
    const unrecorded = selection.needs?.includes("cases") && !plan.needsCases && mustBeKept;
    if (unrecorded || selection.columns?.some((column) => !plan.columns.includes(column))) {
      throw new InputError(
        "the selection reads errors or columns that the run does not keep: list it in a controller's `parts`",
      );
    }
    // An operator refuses bad options when it is set up.
    const forest = new Forest(problem.primitives);
    for (const operator of [crossover, mutation]) operator(forest, breeding);
    const differing = Object.entries(breeding).filter(
      ([key, value]) => key !== "initialPrograms" && value !== planned.breeding[key as keyof Breeding],
    );
    return plan.codec.encode(Object.fromEntries(differing));
  }

  private changeMigration(change: MigrationChange): void {
    const { plan, generation, migrations } = this;
    if (plan.model.kind !== "islands")
      throw new InputError(`only islands migrate, and the model is ${plan.model.kind}`);
    const options = { ...(migrations.at(-1)?.options as object), ...(plan.codec.encode(change) as object) };
    changedMigration(plan, plan.model, options);
    const oldest = migrations.findLastIndex(({ from }) => from < generation - (plan.migration?.lag ?? 0));
    this.migrations = [
      ...migrations.slice(Math.max(oldest, 0)).filter(({ from }) => from < generation),
      { from: generation, options },
    ];
  }
}

/** An option's complaint, without the name of a call that the user did not make. */
export function causeOf(error: unknown): string {
  return error instanceof OptionError && ["send", "evolve"].includes(error.call)
    ? `${error.option} ${error.complaint}`
    : messageOf(error);
}
