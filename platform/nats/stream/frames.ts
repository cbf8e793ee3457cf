// A server limits the size of a message, so a long one travels in frames: four 32-bit numbers, then a piece of it.

export const HEADER_BYTES = 16;
/** A small stream must still hold many, while a large frame costs little more than a small one. */
export const FRAME_BYTES = { least: 2 ** 14, most: 2 ** 17 };
/** For one message, and for all that a host holds unfinished. */
export const MAX_MESSAGE_BYTES = 2 ** 30;
/** What keeping a frame costs beyond its bytes, so that a flood of empty ones meets the limit too. */
const BOOKKEEPING_BYTES = 256;

/** `sender` and `serial` together tell this message from all others. */
export function* framesOf(
  message: Uint8Array,
  sender: number,
  serial: number,
  frameBytes: number,
): Generator<Uint8Array> {
  const room = frameBytes - HEADER_BYTES;
  for (let offset = 0; offset < message.length; offset += room) {
    const piece = message.subarray(offset, offset + room);
    const frame = Buffer.allocUnsafe(HEADER_BYTES + piece.length);
    for (const [place, field] of [sender, serial, offset, message.length].entries())
      frame.writeInt32LE(field, 4 * place);
    frame.set(piece, HEADER_BYTES);
    yield frame;
  }
}

interface Unfinished {
  /** By offset. */
  readonly pieces: Map<number, Uint8Array>;
  bytes: number;
}

/** Puts frames together again, in whatever order and however often they come. */
export class Reassembly {
  private readonly unfinished = new Map<string, Unfinished>();
  private readonly limit: number;
  private held = 0;

  constructor(limit = MAX_MESSAGE_BYTES) {
    this.limit = limit;
  }

  /** Gives the message that this frame completes, if any. Throws when it would have to hold more than its limit. */
  add(frame: Uint8Array): Uint8Array | undefined {
    if (frame.length <= HEADER_BYTES) return undefined;
    const header = new DataView(frame.buffer, frame.byteOffset, HEADER_BYTES);
    const [sender, serial, offset, total] = [0, 4, 8, 12].map((place) => header.getInt32(place, true));
    const piece = frame.subarray(HEADER_BYTES);
    if (offset < 0 || offset + piece.length > total || total > this.limit) return undefined;
    if (piece.length === total) return piece;

    const key = `${sender} ${serial} ${total}`;
    const message = this.unfinished.get(key) ?? { pieces: new Map(), bytes: 0 };
    if (message.pieces.has(offset)) return undefined;
    // A small frame is a view of all that the socket read with it, which must not be kept too.
    message.pieces.set(offset, 2 * piece.length < piece.buffer.byteLength ? new Uint8Array(piece) : piece);
    message.bytes += piece.length;
    this.held += piece.length + BOOKKEEPING_BYTES;
    if (message.bytes >= total) return this.finish(key, message);
    if (this.held > this.limit) throw new Error("too many unfinished messages");
    this.unfinished.set(key, message);
    return undefined;
  }

  private finish(key: string, { pieces, bytes }: Unfinished): Uint8Array {
    this.unfinished.delete(key);
    this.held -= bytes + pieces.size * BOOKKEEPING_BYTES;
    return Buffer.concat([...pieces].sort(([a], [b]) => a - b).map(([, piece]) => piece));
  }
}
