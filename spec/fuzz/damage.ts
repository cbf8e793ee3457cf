// Arbitraries of inputs that were valid until something happened to them, and of plain noise.
import fc from "fast-check";

const WORDS = [
  ..."()[]{}\"'\\,;:=.-+*/^#%&|<>_ \t\r\n\0\uFEFF\u2028\ud800é²😀",
  ..."0 1 -1 0.5 -0 1e999 1e-999 2147483648 9007199254740993 99999999999999999999999 0x10 NaN Infinity".split(" "),
  ..."null true __proto__ constructor toString length".split(" "),
];
const VALUES = [
  ...[undefined, null, true, false, "", "x", "__proto__", "constructor", [], [[]], {}, { length: 1e10 }],
  ...[0, -0, 1, -1, 2, 3, 7, 0.5, 2 ** 31, -(2 ** 31), 2 ** 53 - 1, 1e308, Number.NaN, Number.POSITIVE_INFINITY],
];

const place = fc.noBias(fc.nat());
const change = fc.record({
  kind: fc.noBias(fc.nat(7)),
  at: place,
  from: place,
  length: fc.integer({ min: 1, max: 12 }),
  word: fc.noBias(fc.constantFrom(...WORDS)),
  value: fc.noBias(fc.nat(VALUES.length - 1)),
});
const changes = fc.oneof(fc.tuple(change), fc.array(change, { minLength: 1, maxLength: 4 }));

/** How long a piece grows that is repeated, so that time which is more than linear shows. The long run raises it. */
const REPEATED_CHARACTERS = Number(process.env.REPEATED_CHARACTERS ?? 600);

function editText(text, { kind, at, from, length, word }) {
  const [start, source] = [at, from].map((index) => index % (text.length + 1));
  const [before, after, piece] = [text.slice(0, start), text.slice(start), text.slice(source, source + length)];
  const repeated = (part) => part.repeat(REPEATED_CHARACTERS / (part.length || 1));
  return [
    () => before + after.slice(length),
    () => before + word + after,
    () => before + word + after.slice(1),
    () => before + piece + after,
    () => before + after.replace(/[\w.]+/, () => word),
    () => (length > 8 ? before : before + after.replace(/[\d.]+/, () => word)),
    () => before + repeated(length > 6 ? word : after.slice(0, length)) + after,
    () => before + after.replace(/\w+/, () => /\w+/.exec(text.slice(source))?.[0] ?? ""),
  ][kind]();
}

export function damagedText(samples) {
  const damaged = fc.tuple(fc.constantFrom(...samples), changes).map(([text, all]) => all.reduce(editText, text));
  const words = fc.string({ unit: fc.constantFrom(...WORDS, ...samples.flatMap((text) => text.split(/\b/, 40))) });
  return fc.oneof({ arbitrary: damaged, weight: 8 }, words, fc.string({ unit: "binary" }));
}

export function damagedBytes(samples) {
  const texts = damagedText(samples.map((bytes) => Buffer.from(bytes).toString("latin1")));
  const damaged = texts.map((text) => new Uint8Array(Buffer.from(text, "latin1")));
  const overwritten = fc
    .tuple(fc.constantFrom(...samples), changes)
    .map(([bytes, all]) => all.reduce((own, { at, from }) => own.with(at % own.length, from), new Uint8Array(bytes)));
  return fc.oneof({ arbitrary: damaged, weight: 4 }, { arbitrary: overwritten, weight: 4 }, fc.uint8Array());
}

const isContainer = (value) => typeof value === "object" && value !== null && !ArrayBuffer.isView(value);

/** Each place in the data, as its container and its key. What is there twice is listed once. */
function placesIn(root) {
  const containers = new Set([root]);
  for (const container of containers)
    for (const inner of Object.values(container)) if (isContainer(inner)) containers.add(inner);
  return [...containers].flatMap((container) => Object.keys(container).map((key) => [container, key]));
}

function editData(root, edit, mayShare) {
  const { kind, at, from, length } = edit;
  const places = placesIn(root);
  const [[container, key], [donor, donorKey]] = [at, from].map((index) => places[index % places.length]);
  const [old, value] = [container[key], structuredClone(VALUES[edit.value])];
  if (ArrayBuffer.isView(old) && kind < 6)
    container[key] =
      kind === 0 || old.length === 0
        ? old.slice(length)
        : old.with(from % old.length, kind < 3 ? length - 2 : Number(value));
  else if (typeof old === "string" && kind < 4)
    container[key] = editText(old, { ...edit, kind: from % 8, at: from >> 3 });
  else if (typeof old === "number" && kind < 2) container[key] = old + (kind ? 1 : -1);
  else if (kind === 4 && Array.isArray(container) && container !== root)
    container.splice(Number(key), length & 1, ...(length & 1 ? [] : [structuredClone(old)]));
  else if (kind === 5) container[key] = structuredClone(donor[donorKey]);
  // A few bytes of CBOR that stand for a tree of a billion leaves.
  else if (kind === 6 && mayShare && length > 8)
    container[key] = Array(30)
      .fill()
      .reduce((inner) => [inner, inner], old);
  else container[key] = value;
  return root;
}

/** @param mayShare Whether the format can hold one thing in several places. */
export function damagedData(samples, { mayShare = false } = {}) {
  return fc
    .tuple(fc.constantFrom(...samples), changes)
    .map(([data, all]) => all.reduce((root, edit) => editData(root, edit, mayShare), [structuredClone(data)])[0]);
}
