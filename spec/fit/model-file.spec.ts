import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../core/input-error.ts";
import { loadModel, saveModel } from "../../fit/export/model-file.ts";
import { Formula } from "../../fit/formula.ts";
import { scratchFolder } from "../command.ts";

const inputs = [{ name: "a", min: 1, max: 2 }];
const formula = new Formula("y", inputs, "(* 2.5 (sqrt a))");

async function loadedAfter(change, saved = formula) {
  const path = join(scratchFolder(), "model.json");
  await saveModel(path, saved);
  writeFileSync(path, change(readFileSync(path, "utf8")));
  return loadModel(path);
}

describe("a model file", () => {
  it("may be laid out anew, with a byte-order mark and other line ends", async () => {
    const reordered = (text) => Object.fromEntries(Object.entries(JSON.parse(text)).reverse());
    const loaded = await loadedAfter(
      (text) => `\uFEFF${JSON.stringify(reordered(text), null, 1).replaceAll("\n", "\r\n")}`,
    );
    expect(String(loaded)).toBe("y = 2.5*sqrt(a)");
  });

  it.each([
    ["empty", () => "", "not valid JSON"],
    ["cut short", (text) => text.slice(0, 90), "not valid JSON"],
    ["foreign", () => '{"name":"skerry","version":1}', "is not a Skerry model"],
    ["null", () => "null", "is not a Skerry model"],
    ["deeply nested", () => `${"[".repeat(1e5)}${"]".repeat(1e5)}`, "is not a Skerry model"],
    ["huge", (text) => text.padEnd(5e6), "past the limit of 4 MB"],
    ["newer", () => '{"format":"skerry-model","version":3}', "comes from a newer Skerry"],
    ["lacking its program", (text) => text.replace('"program"', '"programme"'), 'its "program" is missing or wrong'],
    ["one digit off", (text) => text.replace("(* 2.5", "(* 2.6"), "it has changed since it was saved"],
  ])("is refused when %s", async (_, change, cause) => {
    const error = await loadedAfter(change).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(cause);
  });

  it.each([
    ["(process.exit 1)", "unknown function"],
    [`${"(sin ".repeat(300)}a${")".repeat(300)}`, "past the limit of 200 nodes"],
    [`${"(sin ".repeat(100_000)}a${")".repeat(100_000)}`, "deeper than the limit"],
  ])("is refused for a wrong program under a right checksum (%#)", async (program, cause) => {
    await expect(loadedAfter(String, { target: "y", inputs, program, functions: [] })).rejects.toThrow(cause);
  });

  it("never gives another formula after one character is changed", async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(), fc.constantFrom(..."019a-. "), async (place, character) => {
        const change = (text) => [...text].with(place % text.length, character).join("");
        const outcome = await loadedAfter(change).catch((error) => error);
        if (!(outcome instanceof InputError)) expect(outcome).toEqual(formula);
      }),
      { numRuns: 30 },
    );
  });
});
