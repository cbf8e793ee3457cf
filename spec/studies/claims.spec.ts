import { expect, test } from "vitest";
import { checkAlike, checkLower, verdictOf, verdictOfCheck } from "../../studies/analysis/claims.ts";

const between = (low, high) => ({ estimate: { value: (low + high) / 2, low, high }, above: 0, below: 1 });
const from = (first) => Array.from({ length: 10 }, (_, index) => first + index);

test.each([
  [0.1, 0.9, "holds"],
  [-0.1, 0.9, "undecided"],
  [-1, 2, "undecided"],
  [-1, 0, "does not hold"],
  [1.5, 2, "does not hold"],
  [NaN, NaN, "undecided"],
])("an interval from %d to %d, claimed to lie between 0 and 1: %s", (low, high, verdict) => {
  expect(verdictOfCheck(between(low, high))).toBe(verdict);
});

test("a claim needs all its checks, and one refutes it", () => {
  const [yes, open, no] = [between(0.4, 0.6), between(-1, 2), between(2, 3)];
  const verdicts = [[yes, yes], [yes, open], [yes, open, no], []].map((checks) => verdictOf({ checks }));
  expect(verdicts).toEqual(["holds", "undecided", "does not hold", "undecided"]);
});

test("lower is decided by ranks, and never by too few runs", () => {
  const verdict = (first, second) => verdictOfCheck(checkLower("", first, second));
  expect(verdict([...from(0), 1e9], from(20))).toBe("holds");
  expect(verdict(Array(10).fill(Infinity), from(0))).toBe("does not hold");
  expect(verdict(from(0), from(1))).toBe("undecided");
  expect([verdict([1, 2], [3, 4]), verdict([], [1]), verdict([1, 1], [1, 1])]).toEqual(Array(3).fill("undecided"));
});

test("alike needs evidence of likeness, not just no evidence of a difference", () => {
  const verdict = (first, second) => verdictOfCheck(checkAlike("", first, second, 0.05));
  expect(verdict(from(1000), from(1010))).toBe("holds");
  expect(verdict(from(1000), from(1100))).toBe("does not hold");
  expect(verdict(from(1), from(1))).toBe("undecided");
});
