import { expect, test } from "vitest";
import { defineController } from "../../index.ts";
import { checkController } from "../kit/index.ts";

let calls = 0;

test.each([
  ["sends only commands that a run takes", (_, __, send) => send({ type: "restart", deme: 9 })],
  ["remembers nothing but its state", (_, __, send) => send({ type: "set", options: { mutationRate: 1 / ++calls } })],
  ["has a state that a checkpoint keeps", () => /not data/],
])("a controller can break the law that it %s", (law, react) => {
  expect(() => checkController(defineController({ react }))).toThrow(expect.objectContaining({ law }));
});
