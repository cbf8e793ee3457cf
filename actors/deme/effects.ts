import { andThen } from "../../core/awaitable.ts";
import type { Offspring } from "../../core/population/breeding.ts";
import { fittestIndex, type Population } from "../../core/population/population.ts";
import { unpack } from "../../core/program/pack.ts";
import type { Census } from "../../metrics/measure.ts";
import type { MeasureSet } from "../../metrics/observers/measure-set.ts";
import type { EvaluationService } from "../evaluation/service.ts";
import type { MigrationPlan, Plan } from "../experiment/plan.ts";
import { failureOf } from "../failure.ts";
import type { Arrivals, MessageOf, Packet } from "../protocol.ts";
import { migrationIn } from "../steering/settings.ts";
import type { Partition } from "../transport/partitions.ts";
import { SUPERVISOR, type Transport } from "../transport/transport.ts";
import { DemeState } from "./deme-state.ts";
import { borderExchange } from "./exchange/border-exchange.ts";
import { type Exchange, Inbox } from "./exchange/exchange.ts";
import { migrationExchange } from "./exchange/migration-exchange.ts";
import type { History } from "./history.ts";
import type { HostObserver } from "./host-observer.ts";
import type { DemeEffects } from "./machine.ts";
import { ReportedBests } from "./reported-bests.ts";

export interface DemeSetting {
  readonly plan: Plan;
  readonly partitions: readonly Partition[];
  readonly transport: Transport;
  readonly service: EvaluationService;
}

/** Joins one actor's state to its exchange and its transport. */
export function demeEffects(
  { plan, partitions, transport, service }: DemeSetting,
  actor: number,
  history: History,
  observer: HostObserver,
): DemeEffects {
  const { seed, migration } = plan;
  const { deme, host } = partitions[actor];
  const inbox = new Inbox();
  const bests = new ReportedBests();
  let state: DemeState;
  let exchange: Exchange;
  let offspring: Offspring;
  /** The last generation whose packets have left. */
  let offered = -1;

  /** Left to the first step, so that code of the experiment that throws here fails the deme like any other. */
  function open(): void {
    state = new DemeState(plan, partitions[actor], history, service);
    const inForce = (generation: number): MigrationPlan =>
      migrationIn(plan, state.migrations, generation) as MigrationPlan;
    exchange = migration
      ? migrationExchange({ seed, deme, state, inForce, read })
      : borderExchange(actor, partitions, state.block);
  }

  /** A migration rule is a setting, not an observer, so here a measure that throws does fail the run. */
  function read(measureSet: MeasureSet): Record<string, number> {
    const census = state.census();
    const [best] = unpack(census.forest, bests.bestWith(census).program);
    return measureSet.readAlone(census, best, plan.logBase).strictly(measureSet.measures);
  }

  function post(packets: readonly Packet[]): void {
    for (const packet of packets) transport.publish(packet.to, packet);
  }

  function offer(population: Population): void {
    if (offered < state.generation) post(exchange.offer(population, state.generation));
    offered = state.generation;
  }

  function reportOf(census: Census, arrivals: Arrivals): MessageOf<"report"> {
    const { forest, roots, fitness, generation } = census;
    let nodes = 0;
    for (let index = 0; index < roots.length; index++) nodes += forest.size(roots[index]);
    return {
      type: "report",
      actor,
      generation,
      best: fitness[fittestIndex(fitness)],
      record: bests.newBest(census)?.program,
      entrants: plan.front ? bests.newToFront(census) : [],
      size: roots.length,
      nodes,
      evaluations: state.evaluations,
      timeouts: state.evaluator.timeouts,
      arrivals,
    };
  }

  return {
    seed() {
      open();
      offspring = state.breeder.seed();
    },
    restore(origin) {
      open();
      state.restore(origin);
      exchange.memory = origin.shards[0].memory;
      bests.best = origin.best;
      post(exchange.memory?.outbox ?? []);
      return andThen(state.refresh(), () => void state.remember(exchange.memory));
    },
    breed(generation, directive) {
      state.turnTo(generation, directive);
      // Fitness on other cases cannot be compared, so each generation has a best of its own.
      if (plan.problem.varies) bests.best = undefined;
      // A block sends its edge first, which then travels while it breeds its interior.
      const waitedFor = state.block && exchange.senders(generation).some((other) => partitions[other].host !== host);
      return andThen(waitedFor ? state.edge() : undefined, (edge) => {
        if (edge) offer(edge);
        offspring = state.breed();
      });
    },
    evaluate: () => andThen(state.evaluate(offspring), () => offer(state.population)),
    store: (packet) => inbox.add(packet),
    conclude() {
      const { generation } = state;
      const packets = inbox.take(generation, exchange.senders(generation));
      if (!packets) return false;
      const { population, arrivals } = exchange.absorb(state.population, packets, generation);
      state.population = population;
      return andThen(packets.length > 0 ? state.refresh() : undefined, () => {
        state.saveBreeder();
        const census = state.remember(exchange.memory);
        observer.report(reportOf(census, arrivals), plan.measureSet.share(census));
        return true;
      });
    },
    close: () => state?.forest.release(),
    forgetBefore: (generation) => history.forgetBefore(generation),
    fail: (error, generation) => transport.publish(SUPERVISOR, failureOf(error, actor, generation)),
  };
}
