import fc from "fast-check";

const side = fc.integer({ min: 1, max: 9 });

/** Small trails with some food, drawn in full. */
export const pictures = fc
  .tuple(side, side)
  .chain(([width, height]) => {
    const row = fc.string({ unit: fc.constantFrom(".", ".", "#"), minLength: width, maxLength: width });
    return fc.array(row, { minLength: height, maxLength: height });
  })
  .map((rows) => rows.join("\n"))
  .filter((picture) => picture.includes("#"));
