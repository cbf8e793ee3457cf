import { expect, test } from "vitest";
import { ant, defineProblem } from "../../index.ts";
import { checkEvaluation, checkProblem } from "../kit/index.ts";

const language = { cases: [1, 2, 3, 4], terminals: { x: (x) => x }, functions: { "+": (a, b) => a + b } };
const simulate = async (run, x, random) => Math.abs((await run(x)) - random.float());

test.each([
  ant(),
  defineProblem({ ...language, simulate }),
  defineProblem({ ...language, simulate, noisy: true, sample: { share: 0.5 } }),
  defineProblem({ ...language, casesAt: (generation) => [generation], error: (output) => output }),
])("a sound problem obeys the laws of evaluation: %#", (problem) =>
  expect(checkEvaluation(problem, { runs: 10 })).resolves.toBeUndefined(),
);

test("a simulator whose calls share their state breaks them", async () => {
  let shared = 0;
  async function careless(run, x) {
    shared = run(x);
    await null;
    return shared;
  }
  const problem = defineProblem({ ...language, simulate: careless });
  await expect(checkEvaluation(problem)).rejects.toMatchObject({
    law: "scores a program alike whatever else is under way",
  });
  await checkEvaluation(defineProblem({ ...language, simulate: careless, concurrency: 1 }), { runs: 10 });
});

test("checkProblem does not pass an awaited problem unseen", () => {
  expect(() => checkProblem(defineProblem({ ...language, simulate }))).toThrow("await checkEvaluation");
});
