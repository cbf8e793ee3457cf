import type { Described, Result, SettingsSummary } from "../../../actors/events.ts";
import { cellCount } from "../../../core/archive/descriptors.ts";
import { count, figure, grouped } from "../../../core/numbers.ts";
import { evenlySpread } from "../../../core/ranks.ts";

const ROWS = 10;
const PROGRAM_CHARACTERS = 60;

export interface Listing {
  readonly title: string;
  /** The headings first. Every column but the last is numeric. */
  readonly rows: string[][];
}

function listing<Member extends Described>(
  title: string,
  members: readonly Member[],
  numbersOf: (member: Member) => Readonly<Record<string, number>>,
): Listing[] {
  if (members.length === 0) return [{ title: `${title}.`, rows: [] }];
  const rows = evenlySpread(members.length, ROWS).map((place) => {
    const text = String(members[place].program);
    const program = text.length > PROGRAM_CHARACTERS ? `${text.slice(0, PROGRAM_CHARACTERS - 1)}…` : text;
    return [...Object.values(numbersOf(members[place])).map(figure), program];
  });
  const some = members.length > ROWS ? `; here are ${ROWS}, and --json has all` : "";
  return [{ title: `${title}${some}:`, rows: [[...Object.keys(numbersOf(members[0])), "program"], ...rows] }];
}

/** A result's Pareto front and archive, each as a short table. */
export function listingsOf(
  { paretoFront, archive }: Result,
  { descriptors = {} }: Partial<SettingsSummary>,
): Listing[] {
  const front = `The Pareto front has ${count(paretoFront?.length ?? 0, "program")}`;
  const filled = `The archive fills ${count(archive?.length ?? 0, "cell")} of ${grouped(cellCount(descriptors))}`;
  return [
    ...(paretoFront ? listing(front, paretoFront, ({ objectives }) => objectives) : []),
    ...(archive ? listing(filled, archive, ({ fitness, descriptors }) => ({ ...descriptors, fitness })) : []),
  ];
}
