import { InputError } from "../../../core/input-error.ts";
import { Forest } from "../../../core/program/forest.ts";
import { unpack, unpackIndividuals } from "../../../core/program/pack.ts";
import type { Plan } from "../../experiment/plan.ts";
import { migrationIn } from "../../steering/settings.ts";
import type { RunState, Snapshot } from "../run-state.ts";

/** Refuses a stored snapshot that is not a state of this plan's run, from which actors would go wrong or wait for ever. */
export function checkSnapshot(plan: Plan, { state, shards }: Snapshot): void {
  const { generation, best, demeBests, front, ending } = state;
  const require = (holds: boolean, what: string): void => {
    if (!holds) throw new InputError(`the checkpoint is damaged: its ${what} do not fit its experiment`);
  };
  require(generation < plan.generations || (generation === plan.generations && ending !== undefined), "generations");
  require(demeBests.length === plan.demes.length, "demes");

  const forest = new Forest(plan.problem.primitives);
  for (const { program } of [best, ...demeBests, ...front])
    require(unpack(forest, program).length === 1, "best programs");
  const filled = plan.demes.map(() => 0);
  const columns = `${[...(plan.problem.columns ?? []), ...plan.columns].map(({ name }) => name)}`;
  for (const { deme, first, individuals, memory, breeder } of shards) {
    require(filled[deme] === first, "individuals");
    filled[deme] += unpackIndividuals(forest, individuals).roots.length;
    require(`${individuals.columns?.map(({ name }) => name) ?? []}` === columns, "columns");
    if (breeder?.individuals) unpackIndividuals(forest, breeder.individuals);
    const outbox = memory?.outbox ?? [];
    for (const packet of outbox) unpackIndividuals(forest, packet.individuals);
    const onTheirWay = outbox.map((packet) => [packet.generation, packet.from, packet.to]);
    require(`${onTheirWay}` === `${packetsOnTheirWay(plan, deme, state)}`, "migrants");
    forest.compact([]);
  }
  require(plan.demes.every(({ size, custom }, deme) =>
    custom ? filled[deme] > 0 : filled[deme] === size,
  ), "individuals");
}

function packetsOnTheirWay(plan: Plan, deme: number, { generation, steered }: RunState): number[][] {
  const { migration } = plan;
  if (!migration) return [];
  const departures = Array.from({ length: migration.lag }, (_, index) => generation - migration.lag + 1 + index);
  return departures.flatMap((departure) =>
    (migrationIn(plan, steered?.migrations ?? [], departure)?.routes(departure)?.targets[deme] ?? []).map((to) => [
      departure + migration.lag,
      deme,
      to,
    ]),
  );
}
