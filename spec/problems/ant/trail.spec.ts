import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../core/input-error.ts";
import { parseTrail } from "../../../problems/ant/trail.ts";
import { pictures } from "./pictures.ts";

function withSizeLine(picture) {
  const rows = picture.split("\n");
  return `${rows[0].length} ${rows.length}\n${picture}`;
}

const ragged = (picture) => withSizeLine(picture).replaceAll(".", " ").replace(/ +$/gm, "");

describe("parseTrail", () => {
  it.each([
    ["a picture", (picture) => picture],
    ["a BOM and CRLF", (picture) => `\uFEFF${picture.replaceAll("\n", "\r\n")}\r\n`],
    ["CR alone", (picture) => picture.replaceAll("\n", "\r")],
    ["blank lines around it", (picture) => `\n \n${picture}\n\n\t\n`],
    ["trailing spaces", (picture) => picture.replaceAll("\n", " \t\n")],
    ["a size line", withSizeLine],
    ["a size line, spaces and ragged rows", ragged],
    ["a size line after a BOM, with no empty last rows", (picture) => `\uFEFF${ragged(picture).trimEnd()}`],
  ])("reads %s", (_, save) => {
    fc.assert(
      fc.property(pictures, (picture) => {
        const rows = picture.split("\n");
        const pellets = [...rows.join("")].flatMap((cell, index) => (cell === "#" ? [index] : []));
        expect(parseTrail(save(picture))).toEqual({ width: rows[0].length, height: rows.length, pellets });
      }),
    );
  });

  it.each([
    ["", "there is no food"],
    ["...\n...", "there is no food"],
    [".#.\n.x.", 'line 2, column 2: "x" is neither food'],
    ["\n\n.#🐜", 'line 3, column 3: "🐜" is neither food'],
    ["3 2\n\t#", 'line 2, column 1: "\\t" is neither food'],
    [". #\n...", "line 1, column 2: a space may or may not be a cell"],
    [".#.\n..", "line 2, column 3: the row has 2 cells, but the first has 3"],
    [".#.\n\n...", "line 2, column 1: the row has 0 cells"],
    [".#.\n....", "line 2, column 4: the row has 4 cells, but the trail is 3 wide"],
    ["2 2\n..#", "line 2, column 3: the row has 3 cells, but the trail is 2 wide"],
    ["2 1\n.#\n\n#", "line 4, column 1: the row lies past the stated height of 1"],
    ["0 2\n#", "line 1, column 1: each side must have 1 to 1,000 cells, not 0 × 2"],
    ["5 99999999999\n#", "each side must have 1 to 1,000 cells"],
  ])("refuses %j", (text, message) => {
    expect(() => parseTrail(text, "mine.trl")).toThrow(message);
    expect(() => parseTrail(text, "mine.trl")).toThrow(/^mine\.trl/);
  });

  it("reads the largest trail, and refuses a larger one", () => {
    expect(parseTrail(`#${".".repeat(999)}\r\n`.repeat(1000)).pellets).toHaveLength(1000);
    expect(() => parseTrail("#".repeat(1001))).toThrow("not 1001 × 1");
    expect(() => parseTrail("#\n".repeat(1001))).toThrow("not 1 × 1001");
    expect(() => parseTrail("#".padEnd(2_000_001))).toThrow("longer than the limit of 2,000,000 characters");
  });

  it("gives any text either a trail with its food in bounds or an InputError", () => {
    const pieces = fc.constantFrom("#", "#", ".", " ", "\n", "\r", "2 3\n", "0", "\uFEFF", "\u0000");
    fc.assert(
      fc.property(fc.string({ unit: pieces }), (text) => {
        let trail = { width: 0, height: 0, pellets: [] };
        try {
          trail = parseTrail(text);
        } catch (error) {
          return error instanceof InputError;
        }
        const { width, height, pellets } = trail;
        return pellets.length === text.split("#").length - 1 && pellets.every((cell) => cell < width * height);
      }),
      { numRuns: 2000 },
    );
  });
});
