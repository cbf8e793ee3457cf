import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../core/input-error.ts";
import { PrimitiveSet } from "../../core/program/primitives.ts";
import { Program } from "../../core/program/program.ts";
import { nameToken } from "../../core/program/text-form.ts";
import { programTexts } from "../arbitraries.ts";
import { mixedPrimitives } from "../plain-trees.ts";

const parse = (text, primitives = mixedPrimitives) => Program.parse(primitives, text);

describe("the text form", () => {
  it("parses back to the program that was printed", () => {
    fc.assert(
      fc.property(programTexts(mixedPrimitives), (text) => {
        expect(String(parse(text))).toBe(text);
        expect(parse(String(parse(text)))).toEqual(parse(text));
      }),
    );
  });

  it("keeps any name, even one that a function has too", () => {
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.double().map(String)), (name) => {
        const primitives = new PrimitiveSet([
          { name, arity: 1 },
          { name, arity: 0 },
        ]);
        const program = parse(`(${nameToken(name)} ${nameToken(name)})`, primitives);
        expect([program.name, program.children[0].name]).toEqual([name, name]);
      }),
    );
  });

  it("ignores layout", () => {
    expect(String(parse("\n ( +\tx\r\n(not +.50 ))\n"))).toBe("(+ x (not 0.5))");
  });

  it.each([
    ["", "nothing to read"],
    ["(+ x", 'a ")" is missing at its end'],
    ["(+ x x))", "more text follows it at character 8"],
    ["(+ x)", '"+" takes 2 arguments but has 1'],
    ["(pow x x)", 'unknown function "pow" at character 2'],
    ["(not y)", 'unknown terminal "y" at character 6'],
    ["not", '"not" needs parentheses'],
    ["()", '")" where a name belongs'],
    ['(not "x)', "a quoted name is broken"],
    ["1e999", "a constant is too large"],
    ["(not ".repeat(100_000), "deeper than the limit of 500"],
  ])("names what is wrong with malformed text %#", (text, cause) => {
    expect(() => parse(text)).toThrow(cause);
  });

  it("reads or refuses any jumble of tokens", () => {
    const tokens = fc.constantFrom("(", ")", " ", '"', "\\", "+", "not", "if", "x", "1", "-", "e", ".", "\0");
    fc.assert(
      fc.property(fc.string({ unit: tokens, maxLength: 30 }), (text) => {
        try {
          expect(parse(text).size).toBeGreaterThan(0);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      { numRuns: 2000 },
    );
  });

  it("refuses megabytes of unclosed quotes, digits or arguments", () => {
    for (const text of [`"${'\\"'.repeat(5e6)}`, `${"1".repeat(1e7)}x`, `(+ ${"x ".repeat(2e6)})`]) {
      expect(() => parse(text)).toThrow(/^malformed program: .{0,200}$/);
    }
  });
});
