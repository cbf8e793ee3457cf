import fc from "fast-check";
import { checkedPlace } from "../../../core/population/breeding.ts";
import { Forest } from "../../../core/program/forest.ts";
import type { PrimitiveSet } from "../../../core/program/primitives.ts";
import { Random } from "../../../core/random.ts";
import type { Selection } from "../../../core/selection/selection.ts";
import type { Census } from "../../../metrics/measure.ts";
import { ELSEWHERE, usedFixture } from "../forests.ts";
import { censusOf, type Member, members, NUMBER_OPTIONS, type NumberOptions } from "../populations.ts";
import { overPrimitives, PRIMITIVES_OPTION, type ProgramLawOptions } from "../primitive-sets.ts";
import { checkLaws, ensure, ensureEqual, seeds } from "../verdict.ts";

interface Example {
  readonly primitives: PrimitiveSet;
  readonly candidates: readonly Member[];
  readonly stream: number;
}

const PAIRS = 10;

/** The places of some parents and their mates, then of the survivors if the two halves were parents and offspring. */
function choices(selection: Selection, census: Census, stream: number): number[] {
  const random = new Random({ seed: stream, purpose: "laws" });
  const count = census.roots.length;
  const select = selection(census, census);
  const places: number[] = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const parent = checkedPlace(select(random), count);
    places.push(parent, checkedPlace(select(random, census.roots[parent]), count));
  }
  if (!selection.survival || count % 2 === 1) return places;
  const size = count / 2;
  const rootParents = Int32Array.from({ length: size }, () => random.int(size));
  const mates = Int32Array.from({ length: size }, () => random.int(size + 1) - 1);
  const survivors = selection.survival({ pool: census, size, rootParents, mates, random }, census);
  ensure(survivors.length === size, () => `${survivors.length} survive in a deme of ${size}`);
  return [...places, ...survivors.map((place) => checkedPlace(place, count))];
}

function contentsOf({ roots, fitness, columns, ancestors, cases }: Census): object {
  return structuredClone({ roots, fitness, columns, ancestors, errors: cases.errors(roots) });
}

/** Throws a `LawError` unless parents and survivors are among the candidates, and decided by the seed alone. */
export function checkSelection(selection: Selection, options: ProgramLawOptions & NumberOptions = {}): void {
  const { objectives, descriptors } = options;
  const fresh = ({ primitives, candidates }: Example): Census => censusOf(new Forest(primitives), candidates);
  checkLaws<Example>(
    "selection",
    overPrimitives(options, (primitives) =>
      fc.record({ candidates: members(primitives, { objectives, descriptors }), stream: seeds }),
    ),
    {
      "chooses among the candidates"(example) {
        choices(selection, fresh(example), example.stream);
      },
      "leaves the candidates untouched"(example) {
        const census = fresh(example);
        const before = contentsOf(census);
        choices(selection, census, example.stream);
        ensureEqual(contentsOf(census), before, "by being chosen from");
      },
      "gives the same result for the same seed"(example) {
        const { primitives, candidates, stream } = example;
        const { forest } = usedFixture(primitives, (early) =>
          choices(selection, censusOf(early, candidates.toReversed()), 0),
        );
        const expected = choices(selection, fresh(example), stream);
        ensureEqual(choices(selection, censusOf(forest, candidates), stream), expected, ELSEWHERE);
      },
    },
    options,
    { ...PRIMITIVES_OPTION, ...NUMBER_OPTIONS },
  );
}
