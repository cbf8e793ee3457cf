import { Encoder } from "cbor-x/encode";
import type { z } from "zod";

const OPTIONS = {
  useRecords: false,
  mapsAsObjects: true,
  variableMapSize: true,
  // A summary that serves both a deme and the whole travels once, as it does between threads.
  structuredClone: true,
  // Keeps a -0.
  alwaysUseFloat: true,
  // Keeps a typed array from sharing its buffer with whatever else the socket read.
  copyBuffers: true,
};

let encoder: Encoder | undefined;

/** Made at its first use, since most runs never load the library. */
function cbor(): Encoder {
  encoder ??= new Encoder(OPTIONS);
  return encoder;
}

const MAJOR = { natural: 0, bytes: 2, text: 3, array: 4, map: 5, tag: 6 };
const TAG = { shared: 28, repeat: 29 };
/** How many items the repeats may stand for. Whatever walks the data meets each of them, and they can double at each level. */
const REPEATED_ITEMS = { always: 2 ** 20, forEachByte: 16 };
/** Dates, big integers, repeats of an earlier item, sets and maps. */
const DATA_TAGS = new Set([1, 2, 3, TAG.shared, TAG.repeat, 258, 259]);
const isTypedArrayTag = (tag: number): boolean => tag >= 64 && tag <= 87;

/**
 * Whether the bytes are one whole CBOR item of plain data (RFC 8949, section 3). The decoder cannot be left to find
 * out: it allocates whatever length five bytes claim, and for some tags it compiles code.
 */
function isPlainData(bytes: Uint8Array): boolean {
  const mostItems = REPEATED_ITEMS.always + REPEATED_ITEMS.forEachByte * bytes.length;
  /** The items in each shared one, and those that have begun but not ended. */
  const sizes: number[] = [];
  const open: { number: number; owed: number; items: number }[] = [];
  let [at, items, isRepeat] = [0, 0, false];
  for (let owed = 1; owed > 0; owed--) {
    while (open.length > 0 && owed < open[open.length - 1].owed) {
      const [ended] = open.splice(-1);
      sizes[ended.number] = items - ended.items;
    }
    if (at + owed > bytes.length) return false;
    const major = bytes[at] >> 5;
    let argument = bytes[at++] & 31;
    if (argument > 27) return false;
    if (argument >= 24) {
      const end = at + (1 << (argument - 24));
      if (end > bytes.length) return false;
      for (argument = 0; at < end; at++) argument = argument * 256 + bytes[at];
    }
    if (isRepeat && major !== MAJOR.natural) return false;
    items += isRepeat ? sizes[argument] : 1;
    if (!(items <= mostItems)) return false;
    isRepeat = major === MAJOR.tag && argument === TAG.repeat;
    if (major === MAJOR.bytes || major === MAJOR.text) at += argument;
    else if (major === MAJOR.array) owed += argument;
    else if (major === MAJOR.map) owed += 2 * argument;
    else if (major === MAJOR.tag) {
      if (!DATA_TAGS.has(argument) && !isTypedArrayTag(argument)) return false;
      if (argument === TAG.shared) open.push({ number: sizes.push(1) - 1, owed, items });
      owed++;
    }
  }
  return at === bytes.length;
}

/** Throws for what `decode` would not take, so that nothing a run waits for is dropped at the other end. */
export function encode(value: unknown): Uint8Array {
  const bytes = cbor().encode(value);
  if (!isPlainData(bytes))
    throw new Error("it holds something other than plain data and typed arrays, or repeats too much of it");
  return bytes;
}

/** The one way from CBOR to data, for stored files and for messages. Throws for anything but plain data. */
export function decodePlain(bytes: Uint8Array): unknown {
  if (!isPlainData(bytes)) throw new Error("it is not CBOR of plain data");
  return cbor().decode(bytes);
}

/** Undefined if the bytes are anything but such a message. */
export function decode<Value>(schema: z.ZodType<Value>, bytes: Uint8Array): Value | undefined {
  try {
    return schema.parse(decodePlain(bytes));
  } catch {
    return undefined;
  }
}
