import { demeCount } from "../../../../sinks/log/layout.ts";
import type { Picked, ViewState } from "../state/view.ts";
import { singledOut } from "./lines.ts";

const LEAST_SPAN = 4;

/** The charts' span of generations times a factor, around the generation shown. */
export function zoomedBy({ run: { generations }, generation, picked }: ViewState, factor: number): Picked {
  const [least, most] = [generations.first?.generation ?? 0, generations.last?.generation ?? 0];
  const [first, last] = picked.zoom ?? [least, most];
  const span = Math.max(LEAST_SPAN, Math.round(factor * (last - first)));
  if (span >= most - least) return { zoom: undefined };
  // A generation that was picked a moment ago may not be drawn yet.
  const wanted = picked.generation ?? generation;
  const centre = wanted >= first && wanted <= last ? wanted : (first + last) / 2;
  const start = Math.max(least, Math.min(most - span, Math.round(centre - span / 2)));
  return { zoom: [start, start + span] };
}

/** Singles out the next deme or the one before, with none between the last and the first. */
export function nextDeme(view: ViewState, step: 1 | -1): Picked {
  const count = demeCount(view.run.start.settings);
  const deme = ((singledOut(view) ?? count) + step + count + 1) % (count + 1);
  return { deme: deme < count && count > 1 ? deme : undefined };
}
