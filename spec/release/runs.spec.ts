// The release 474037b gave these results. A difference is a fault in the code: never record them again.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evolve } from "../../dist/index.js";
import { forgivingLogarithms, outcomeOf } from "./outcome.ts";
import { RUNS } from "./runs.ts";

const pinned = JSON.parse(readFileSync(new URL("stored/runs.json", import.meta.url), "utf8"));

test.each(Object.keys(pinned))("as in the release: %s", async (name) => {
  const found = await outcomeOf(evolve({ ...RUNS[name](), threads: 1 }));
  expect(forgivingLogarithms(found, pinned[name])).toEqual(pinned[name]);
});
