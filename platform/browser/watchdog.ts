/** Gives `late` for work that took longer than this. Only ending its Web Worker can interrupt it, which a pool does. */
export function withinTime<Value>(ms: number, work: () => Value, late: Value): Value {
  const startedAt = performance.now();
  const value = work();
  return performance.now() - startedAt > ms ? late : value;
}
