const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });

/** A number as short as an axis needs it. */
export function tickLabel(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-3)) return Number(value.toPrecision(3)).toExponential().replace("+", "");
  return size >= 10_000 ? COMPACT.format(value) : String(Number(value.toPrecision(6)));
}

/** About four round numbers in a range. */
export function ticksBetween(low: number, high: number): number[] {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: 7 }, (_, index) => (first + index) * step).filter((tick) => tick <= high);
}
