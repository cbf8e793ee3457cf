import { InputError } from "../../core/input-error.ts";

/** Food on a torus. */
export interface Trail {
  readonly width: number;
  readonly height: number;
  /** The cells that hold food, numbered row by row. */
  readonly pellets: readonly number[];
}

const MAX_SIDE = 1000;
/** Room for the largest trail, with its line ends and stray spaces. */
const MAX_CHARACTERS = 2_000_000;
const SIZE_LINE = /^\s*(\d+)\s+(\d+)$/;
const SIZE_HINT = 'a first line "width height" allows short rows and spaces for empty cells';

/**
 * Reads a picture in which `#` is food and `.` is an empty cell. After a first line "width height", as in ECJ's
 * .trl files, spaces are empty cells too, and so is whatever the rows leave out.
 * @param source What errors call the text, such as the name of its file.
 */
export function parseTrail(text: string, source = "trail"): Trail {
  if (text.length > MAX_CHARACTERS) {
    throw new InputError(`${source}: it is longer than the limit of ${MAX_CHARACTERS.toLocaleString("en")} characters`);
  }
  if (!text.includes("#")) throw new InputError(`${source}: there is no food, which is drawn as "#"`);

  function refuse(line: number, column: number, cause: string): never {
    throw new InputError(`${source}, line ${line + 1}, column ${column + 1}: ${cause}`);
  }

  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/^\uFEFF/, "").trimEnd());
  const first = lines.findIndex((line) => line !== "");
  const end = lines.findLastIndex((line) => line !== "") + 1;
  const stated = SIZE_LINE.exec(lines[first]);
  const top = stated ? first + 1 : first;
  const width = stated ? Number(stated[1]) : lines[top].length;
  const height = stated ? Number(stated[2]) : end - top;
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE) {
    refuse(first, 0, `each side must have 1 to ${MAX_SIDE.toLocaleString("en")} cells, not ${width} × ${height}`);
  }

  const pellets: number[] = [];
  for (let line = top; line < end; line++) {
    const row = lines[line];
    const stray = (stated ? /[^#. ]/u : /[^#.]/u).exec(row);
    if (stray?.[0] === " ") refuse(line, stray.index, `a space may or may not be a cell; ${SIZE_HINT}`);
    if (stray) refuse(line, stray.index, `${JSON.stringify(stray[0])} is neither food ("#") nor an empty cell (".")`);
    if (row !== "" && line - top >= height) refuse(line, 0, `the row lies past the stated height of ${height}`);
    if (row.length > width) refuse(line, width, `the row has ${row.length} cells, but the trail is ${width} wide`);
    if (row.length < width && !stated) {
      refuse(line, row.length, `the row has ${row.length} cells, but the first has ${width}; ${SIZE_HINT}`);
    }
    for (const { index } of row.matchAll(/#/g)) pellets.push((line - top) * width + index);
  }
  return { width, height, pellets };
}
