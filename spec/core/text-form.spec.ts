import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { InputError } from "../../core/input-error.ts";
import { Forest } from "../../core/program/forest.ts";
import { PrimitiveSet } from "../../core/program/primitives.ts";
import { Program } from "../../core/program/program.ts";
import { nameToken, parseInto } from "../../core/program/text/text-form.ts";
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

describe("adding a program to a forest", () => {
  const x = { name: "x", arity: 0 };

  it("gives the node that its text gives, whatever the order of the primitives", () => {
    const reversed = new PrimitiveSet(mixedPrimitives.all.toReversed());
    fc.assert(
      fc.property(programTexts(mixedPrimitives), (text) => {
        const forest = new Forest(reversed);
        expect(parse(text).addTo(forest)).toBe(parseInto(forest, text));
      }),
    );
  });

  it("visits a shared subtree once", () => {
    const primitives = new PrimitiveSet([{ name: "+", arity: 2 }, x]);
    const [source, target] = [new Forest(primitives), new Forest(primitives)];
    let root = source.add(1);
    for (let depth = 1; depth < 19; depth++) root = source.add(0, [root, root]);
    const add = vi.spyOn(target, "add");
    expect(target.size(Program.detach(source, [root])[0].addTo(target))).toBe(source.size(root));
    expect(add).toHaveBeenCalledTimes(19);
  });

  it.each([
    ["(not x)", [{ name: "+", arity: 2 }, x], 'unknown function "not"'],
    ["(not x)", [{ name: "not", arity: 2 }, x], '"not" takes 2 arguments but has 1'],
    ["(not 2)", [{ name: "not", arity: 1 }, x], "no constants, but there is 2"],
    [
      "x",
      [
        { name: "not", arity: 1 },
        { name: "y", arity: 0 },
      ],
      'unknown terminal "x"',
    ],
  ])("names what the primitives lack %#", (text, primitives, cause) => {
    expect(() => parse(text).addTo(new Forest(new PrimitiveSet(primitives)))).toThrow(cause);
  });

  it("checks types", () => {
    const typed = new PrimitiveSet(
      [
        { name: "not", arity: 1, takes: ["A"], returns: "B" },
        { ...x, returns: "A" },
      ],
      "B",
    );
    expect(() => parse("x").addTo(new Forest(typed))).toThrow('a program must return the type "B", but there is "A"');
    expect(() => parse("(not (not x))").addTo(new Forest(typed))).toThrow('"not" takes the type "A", but there is "B"');
  });
});
