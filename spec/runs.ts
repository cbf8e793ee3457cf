import { expect } from "vitest";

const DEPENDS_ON_PLACEMENT = new Set(["start", "placement", "notice", "result"]);

/** All that a run gives which must be the same anywhere, as plain data. */
export async function outcomeOf(run) {
  const events = [];
  run.events$.subscribe((event) => {
    if (!DEPENDS_ON_PLACEMENT.has(event.type)) events.push(JSON.stringify(event));
  });
  const { seconds: _, population, ...result } = await run.result;
  return {
    events,
    result: JSON.parse(JSON.stringify(result)),
    population: population().map((one) => JSON.stringify(one)),
  };
}

export function collect(stream) {
  const values = [];
  stream.subscribe((value) => values.push(value));
  return values;
}

export function expectFigures(actual, expected) {
  const near = (value) => (Number.isNaN(value) ? value : expect.closeTo(value, 8));
  expect(actual).toEqual(Object.fromEntries(Object.entries(expected).map(([name, value]) => [name, near(value)])));
}
