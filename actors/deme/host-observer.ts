import type { PackedPrograms } from "../../core/program/pack.ts";
import type { Census, Measure } from "../../metrics/measure.ts";
import type { Reading, Summarized } from "../../metrics/observers/measure-set.ts";
import { Gathering, summarizeCensus } from "../../metrics/observers/observers.ts";
import type { Plan } from "../experiment/plan.ts";
import type { MessageOf } from "../protocol.ts";
import { measuresInOrder, packReadings, packReports } from "../reports.ts";
import type { TaskQueue } from "../transport/task-queue.ts";
import { SUPERVISOR, type Transport } from "../transport/transport.ts";

type Report = MessageOf<"report">;
type Summary = MessageOf<"summary">;

export interface ObserverSetting {
  readonly plan: Plan;
  readonly transport: Transport;
  readonly tasks: TaskQueue;
  /** The actors of each host that has any. `sender` is this host's place among them. */
  readonly hosts: readonly (readonly number[])[];
  readonly sender: number;
  censusOf(actor: number, generation: number): Census | undefined;
}

/** One actor's part in the first round. */
interface Contribution {
  readonly report: Report;
  readonly shares: readonly Summarized[];
}

/**
 * Speaks for all the actors of a host, so that the supervisor's work grows with its hosts more than with its demes.
 * It reads each deme's measures on the spot. The hosts take turns to merge the summaries of the whole population.
 */
export class HostObserver {
  private readonly setting: ObserverSetting;
  private readonly actors: readonly number[];
  private readonly measures: readonly Measure[];
  private readonly contributions: Gathering<Contribution>;
  private readonly summaries: Gathering<Summary>;
  /** Generations that were reported and wait for their briefing, the oldest first. */
  private readonly unbriefed: Contribution[][] = [];
  private readonly briefings = new Map<number, MessageOf<"brief">>();
  private briefed = -1;
  /** The bests so far: of the run, and of each deme here by its actor. */
  private best?: PackedPrograms;
  private readonly demeBests = new Map<number, PackedPrograms>();
  private bestFitness?: number;

  constructor(setting: ObserverSetting) {
    this.setting = setting;
    this.actors = setting.hosts[setting.sender];
    this.measures = measuresInOrder(setting.plan);
    this.contributions = new Gathering(this.actors.length);
    this.summaries = new Gathering(setting.hosts.length);
  }

  report(report: Report, shares: readonly Summarized[]): void {
    const { plan, transport, sender } = this.setting;
    // A new best must get out before the code of another actor here can hang.
    if (report.record && (this.bestFitness === undefined || report.best < this.bestFitness)) {
      this.bestFitness = report.best;
      transport.publish(SUPERVISOR, report);
    }
    const all = this.contributions.add(report.generation, report.actor - this.actors[0], { report, shares });
    if (!all) return;
    if (this.measures.length > 0) this.unbriefed.push(all);
    transport.publish(SUPERVISOR, {
      type: "reports",
      sender,
      ...packReports(all.map(({ report }) => report)),
      shares: plan.measureSet.mergeShares(all.map(({ shares }) => shares)),
    });
  }

  /** Briefings are taken in order, since each tells only the bests that have changed. */
  brief(briefing: MessageOf<"brief">): void {
    if (briefing.generation > this.briefed) this.briefings.set(briefing.generation, briefing);
    while (this.unbriefed.length > 0) {
      const next = this.briefings.get(this.unbriefed[0][0].report.generation);
      if (!next) return;
      this.briefed = next.generation;
      this.briefings.delete(next.generation);
      this.summarize(this.unbriefed.splice(0, 1)[0], next);
    }
  }

  merge(summary: Summary): void {
    const { plan, transport } = this.setting;
    const { generation, sender } = summary;
    const all = this.summaries.add(generation, sender, summary);
    if (!all) return;
    const whole = packReadings(this.measures, [this.read(plan.measureSet.merge(all.map(({ whole }) => whole)))]);
    transport.publish(SUPERVISOR, { type: "readings", generation, whole, demes: all.map(({ demes }) => demes) });
  }

  forgetBefore(generation: number): void {
    this.summaries.forgetBefore(generation);
  }

  private summarize(contributions: readonly Contribution[], briefing: MessageOf<"brief">): void {
    const { plan, transport, tasks, hosts, sender, censusOf } = this.setting;
    const { measureSet } = plan;
    const { generation } = briefing;
    this.best = briefing.best ?? this.best;
    for (const { actor, program } of briefing.demeBests) this.demeBests.set(actor, program);
    const whole = { best: this.best, shares: briefing.shares };
    const parts: (readonly Summarized[])[] = [];
    const readings: Reading[] = [];

    // A task for each actor, so that a host of many still answers its messages.
    for (const { report, shares } of contributions) {
      // Only a grid's one deme is divided between actors.
      const deme = plan.demes.length > 1 ? { best: this.demeBests.get(report.actor), shares } : undefined;
      tasks.push(() => {
        const census = censusOf(report.actor, generation);
        if (!census) return;
        const own = deme && summarizeCensus(measureSet, census, deme);
        if (own) readings.push(this.read(own));
        if (parts.push(summarizeCensus(measureSet, census, whole, own)) === contributions.length) send();
      });
    }

    const send = (): void => {
      const demes = packReadings(this.measures, readings);
      const summary: Summary = { type: "summary", sender, generation, whole: measureSet.merge(parts), demes };
      const merger = generation % hosts.length;
      if (merger === sender) this.merge(summary);
      else transport.publish(hosts[merger][0], summary);
    };
  }

  private read(summaries: readonly Summarized[]): Reading {
    return this.setting.plan.measureSet.read(summaries, this.setting.plan.logBase);
  }
}
