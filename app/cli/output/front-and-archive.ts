import type { Described, Result, SettingsSummary } from "../../../actors/events.ts";
import { cellCount } from "../../../core/archive/descriptors.ts";
import { clipped, count, figure, grouped } from "../../../core/numbers.ts";
import { evenlySpread } from "../../../core/ranks.ts";
import { columns } from "./columns.ts";

const ROWS = 10;
const PROGRAM_CHARACTERS = 59;

function listing<Member extends Described>(
  title: string,
  members: readonly Member[],
  numbersOf: (member: Member) => Readonly<Record<string, number>>,
): string {
  if (members.length === 0) return `\n${title}.\n`;
  const header = ["", ...Object.keys(numbersOf(members[0])), "program"];
  const rows = evenlySpread(members.length, ROWS).map((place) => {
    const program = clipped(String(members[place].program), PROGRAM_CHARACTERS);
    return ["", ...Object.values(numbersOf(members[place])).map(figure), program];
  });
  const some = members.length > ROWS ? `; here are ${ROWS}, and --json has all` : "";
  return `\n${title}${some}:\n${columns([header, ...rows], header.length - 2)}`;
}

/** A result's Pareto front and archive, each as a short table. */
export function listingsOf({ paretoFront, archive }: Result, { descriptors = {} }: Partial<SettingsSummary>): string {
  const front = `The Pareto front has ${count(paretoFront?.length ?? 0, "program")}`;
  const filled = `The archive fills ${count(archive?.length ?? 0, "cell")} of ${grouped(cellCount(descriptors))}`;
  return (
    (paretoFront ? listing(front, paretoFront, ({ objectives }) => objectives) : "") +
    (archive ? listing(filled, archive, ({ fitness, descriptors }) => ({ ...descriptors, fitness })) : "")
  );
}
