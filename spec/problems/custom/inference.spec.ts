import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

test("the compiler infers a definition's types, and rejects its mistakes", () => {
  const compiler = "node_modules/typescript-native/bin/tsc";
  const project = fileURLToPath(new URL("tsconfig.json", import.meta.url));
  const { stdout, status } = spawnSync(process.execPath, [compiler, "-p", project], { encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});
