// A server limits the size of a message, so mail travels in frames: four 32-bit numbers, then a piece of it.

export const HEADER_BYTES = 16;
/** For one piece of mail, and for all that a host holds unfinished. */
export const MAX_MAIL_BYTES = 2 ** 30;
/** What keeping a frame costs beyond its bytes, so that a flood of empty ones meets the limit too. */
const BOOKKEEPING_BYTES = 256;

/** `sender` and `serial` together tell this mail from all other. */
export function* framesOf(mail: Uint8Array, sender: number, serial: number, frameBytes: number): Generator<Uint8Array> {
  const room = frameBytes - HEADER_BYTES;
  for (let offset = 0; offset < mail.length; offset += room) {
    const piece = mail.subarray(offset, offset + room);
    const frame = Buffer.allocUnsafe(HEADER_BYTES + piece.length);
    for (const [place, field] of [sender, serial, offset, mail.length].entries()) frame.writeInt32LE(field, 4 * place);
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

  constructor(limit = MAX_MAIL_BYTES) {
    this.limit = limit;
  }

  /** Gives the mail that this frame completes, if any. Throws when it would have to hold more than its limit. */
  add(frame: Uint8Array): Uint8Array | undefined {
    if (frame.length <= HEADER_BYTES) return undefined;
    const header = new DataView(frame.buffer, frame.byteOffset, HEADER_BYTES);
    const [sender, serial, offset, total] = [0, 4, 8, 12].map((place) => header.getInt32(place, true));
    const piece = frame.subarray(HEADER_BYTES);
    if (offset < 0 || offset + piece.length > total || total > this.limit) return undefined;
    if (piece.length === total) return piece;

    const key = `${sender} ${serial} ${total}`;
    const mail = this.unfinished.get(key) ?? { pieces: new Map(), bytes: 0 };
    if (mail.pieces.has(offset)) return undefined;
    // A copy, since the frame is a view of all that the socket read with it.
    mail.pieces.set(offset, new Uint8Array(piece));
    mail.bytes += piece.length;
    this.held += piece.length + BOOKKEEPING_BYTES;
    if (mail.bytes >= total) return this.finish(key, mail);
    if (this.held > this.limit) throw new Error("too many unfinished messages");
    this.unfinished.set(key, mail);
    return undefined;
  }

  private finish(key: string, { pieces, bytes }: Unfinished): Uint8Array {
    this.unfinished.delete(key);
    this.held -= bytes + pieces.size * BOOKKEEPING_BYTES;
    return Buffer.concat([...pieces].sort(([a], [b]) => a - b).map(([, piece]) => piece));
  }
}
