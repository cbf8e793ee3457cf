import fc from "fast-check";
import { z } from "zod";
import type { Distance } from "../../../core/program/distances.ts";
import type { PrimitiveSet } from "../../../core/program/primitives.ts";
import type { Program } from "../../../core/program/program.ts";
import { addedApart, ELSEWHERE, freshFixture, usedFixture } from "../forests.ts";
import { overPrimitives, PRIMITIVES_OPTION, type ProgramLawOptions } from "../primitive-sets.ts";
import { programs } from "../programs.ts";
import { checkLaws, ensure, ensureEqual, type Laws } from "../verdict.ts";

export interface DistanceLawOptions extends ProgramLawOptions {
  /** Claims the triangle inequality; `true` also claims that only equal programs are 0 apart. @default false */
  readonly metric?: boolean | "pseudo";
}

interface Example {
  readonly primitives: PrimitiveSet;
  readonly a: Program;
  readonly b: Program;
  readonly c: Program;
}

/** The share by which rounding may break the triangle inequality. */
const ROUNDING = 1e-12;

/** Throws a `LawError` unless the distance is finite, symmetric, 0 for equal programs, and a metric if that is claimed. */
export function checkDistance(distance: Distance, options: DistanceLawOptions = {}): void {
  function between(
    primitives: PrimitiveSet,
    pair: Program[],
    { forest, ready } = freshFixture(primitives, distance),
  ): number {
    const [first, second] = addedApart(forest, pair);
    return ready(first, second);
  }

  const always: Laws<Example> = {
    "is finite and not negative"({ primitives, a, b }) {
      const found = between(primitives, [a, b]);
      ensure(Number.isFinite(found) && found >= 0, () => `d(a, b) is ${found}`);
    },
    "is 0 from a program to itself"({ primitives, a }) {
      const found = between(primitives, [a, a]);
      ensure(found === 0, () => `d(a, a) is ${found}`);
    },
    "is symmetric"({ primitives, a, b }) {
      ensureEqual(between(primitives, [b, a]), between(primitives, [a, b]), "from b to a");
    },
    "depends on the programs alone"({ primitives, a, b }) {
      const used = usedFixture(primitives, distance, (measure, roots) => roots.map((root) => measure(root, roots[0])));
      ensureEqual(between(primitives, [a, b], used), between(primitives, [a, b]), ELSEWHERE);
    },
  };
  const triangle: Laws<Example> = {
    "obeys the triangle inequality"({ primitives, a, b, c }) {
      const direct = between(primitives, [a, c]);
      const detour = between(primitives, [a, b]) + between(primitives, [b, c]);
      ensure(direct <= detour * (1 + ROUNDING), () => `d(a, c) is ${direct}, but d(a, b) + d(b, c) is ${detour}`);
    },
  };
  const separation: Laws<Example> = {
    "tells different programs apart"({ primitives, a, b }) {
      ensure(String(a) === String(b) || between(primitives, [a, b]) > 0, () => "d(a, b) is 0");
    },
  };

  const examples = overPrimitives(options, (primitives) => {
    const program = programs(primitives);
    return fc.record({ a: program, b: program, c: program });
  });
  const { metric } = options;
  checkLaws("distance", examples, { ...always, ...(metric && triangle), ...(metric === true && separation) }, options, {
    ...PRIMITIVES_OPTION,
    metric: z.literal([true, false, "pseudo"], { error: 'must be true, false or "pseudo"' }).optional(),
  });
}
