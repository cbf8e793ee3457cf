import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { evolve, islands, multiplexer, quartic } from "../../dist/index.js";
import { eventsOf } from "../command.ts";

const limited = (...args) =>
  promisify(execFile)("sh", ["-c", 'ulimit -v 8000000 && exec "$@"', "sh", process.execPath, ...args]);

describe.runIf(process.platform === "linux")("under a limit on addresses", () => {
  it.each([
    ["quartic", quartic(), 1],
    ["mux11", multiplexer({ addressBits: 3 }), 2],
  ])("the command runs %s to the usual result", async (name, problem, threads) => {
    const flags = `--population 40 --islands 2 --generations 2 --seed 1 --preset folino --json --threads ${threads}`;
    const { stdout } = await limited("dist/skerry.js", "run", name, ...flags.split(" "));
    const { best } = await evolve({
      problem,
      preset: "folino",
      population: 40,
      model: islands({ count: 2 }),
      generations: 2,
      seed: 1,
    }).result;
    expect(eventsOf(stdout, "best").at(-1).fitness).toBe(best.fitness);
  });

  it("the library works, or else names the remedy", { tags: "slow" }, async () => {
    const source =
      'import { evolve, quartic } from "skerry"; await evolve({ problem: quartic(), generations: 0 }).result';
    // Newer versions of Node may do without the reservation by themselves.
    const { code, stderr } = await limited("--input-type=module", "--eval", source).catch((error) => error);
    expect(stderr).toMatch(code ? /ulimit -v.*--disable-wasm-trap-handler/ : /^$/);
  });
});
