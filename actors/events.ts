import type { Descriptors } from "../core/archive/descriptors.ts";
import type { Direction } from "../core/population/columns.ts";
import type { Program } from "../core/program/program.ts";
import type { Figures, RunFigures } from "../metrics/figures.ts";
import type { StampedCommand } from "./steering/schedule.ts";

/** The version of the events' shape, as `--json` prints them. */
export const EVENT_FORMAT = 1;

export interface StartEvent {
  readonly type: "start";
  readonly format: typeof EVENT_FORMAT;
  /** Skerry's version. */
  readonly version: string;
  readonly seed: number;
  /** Every setting, as plain data. */
  readonly settings: SettingsSummary;
  /** For a resumed run, the generation that its checkpoint held. */
  readonly resumedAt?: number;
  /** Its totals and measures in that generation, by which a CSV file is known to be its own. */
  readonly resumedWith?: Pick<Result, "individuals" | "nodes" | "evaluations" | "measures">;
}

export interface SettingsSummary {
  readonly problem: { readonly name: string; readonly [detail: string]: unknown };
  readonly model: { readonly kind: string; readonly [option: string]: unknown };
  readonly maximize: boolean;
  /** The problem's objectives, and the axes of the run's archive, if it has them. */
  readonly objectives?: Readonly<Record<string, Direction>>;
  readonly descriptors?: Descriptors;
  readonly population: number;
  readonly generations: number;
  readonly measures: readonly string[];
  /** One plain line on each measure, by name. */
  readonly meanings: Readonly<Record<string, string>>;
  readonly [setting: string]: unknown;
}

/** It holds no time or host, so equal runs give equal events. */
export interface GenerationEvent<Name extends string = string> extends RunFigures<Name> {
  readonly type: "generation";
}

/** One of several demes in one generation. */
export interface DemeEvent<Name extends string = string> extends Figures<Name> {
  readonly type: "deme";
  readonly deme: number;
}

export interface MigrationEvent {
  readonly type: "migration";
  /** The generation in which the migrants arrived. */
  readonly generation: number;
  readonly from: number;
  readonly to: number;
  readonly count: number;
}

export interface Scored {
  readonly fitness: number;
  readonly program: Program;
}

export interface Best extends Scored {
  /** Its fitness on the problem's held-out cases, which steer nothing. */
  readonly heldOut?: number;
}

/** The run has a new best program. */
export interface BestEvent extends Best {
  readonly type: "best";
  readonly generation: number;
}

/** The actors have been placed, for the first time or again. */
export interface PlacementEvent {
  readonly type: "placement";
  readonly actors: readonly {
    readonly name: string;
    readonly deme: number;
    readonly first: number;
    readonly size: number;
    readonly host: string;
  }[];
  /** The threads or workers that score the actors' programs, if a pool does. */
  readonly pool?: readonly string[];
}

/** A command has taken effect. A run's `replay` takes these. */
export interface CommandEvent extends StampedCommand {
  readonly type: "command";
}

/** Something that the user should know, though the run goes on. */
export interface NoticeEvent {
  readonly type: "notice";
  readonly message: string;
}

/** A program with its further numbers by name, if the run has any. */
export interface Described extends Scored {
  readonly objectives?: Readonly<Record<string, number>>;
  readonly descriptors?: Readonly<Record<string, number>>;
}

export interface ParetoMember extends Described {
  readonly objectives: Readonly<Record<string, number>>;
}

export interface Elite extends Described {
  readonly descriptors: Readonly<Record<string, number>>;
  /** Its bin on each of the archive's axes, counted from 0. */
  readonly cell: readonly number[];
}

export interface Individual extends Described {
  readonly deme: number;
  readonly index: number;
}

export type Ending = "solved" | "finished" | "stopped" | "aborted";

export interface Result<Name extends string = string> {
  readonly type: "result";
  readonly seed: number;
  /** The last generation. */
  readonly generation: number;
  readonly ending: Ending;
  /** The reason that a `stop` gave, or else the name of the controller that sent it. */
  readonly stoppedBy?: string;
  /** Whether the best reached the problem's goal, also in a run that went on from there. */
  readonly solved: boolean;
  /** The best of the run. */
  readonly best: Best;
  /** With `front: true`: each program of the run that was fitter than all smaller ones, by ascending size. */
  readonly front?: readonly Scored[];
  /** With objectives: the programs of the last generation that no other dominates, from the fittest on. */
  readonly paretoFront?: readonly ParetoMember[];
  /** With `mapElites`: the fittest program of each occupied cell, over all the islands, by cell. */
  readonly archive?: readonly Elite[];
  /** The last generation's measures. */
  readonly measures: Readonly<Record<Name, number>>;
  /** The population's count, and its total size, added up over all generations. */
  readonly individuals: number;
  readonly nodes: number;
  /** The programs that were made, and those that were scored to shrink the best. */
  readonly evaluations: number;
  /** How many of those were timed out, if any were. */
  readonly timeouts?: number;
  /** Wall time from seeding to the last event. */
  readonly seconds: number;
  /** The last generation, by deme, then index. A run aborted while its workers are away gives its last snapshot. */
  population(): Individual[];
}

/** A generation's events come in the order of this list, and its `generation` event closes them. Only a `stop` follows it. */
export type RunEvent<Name extends string = string> =
  | StartEvent
  | PlacementEvent
  | NoticeEvent
  | CommandEvent
  | MigrationEvent
  | BestEvent
  | DemeEvent<Name>
  | GenerationEvent<Name>
  | Result<Name>;
