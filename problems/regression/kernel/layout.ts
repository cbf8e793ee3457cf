/** The kernel works through rows in blocks of this many. Row `i` always adds to partial sum `i % BLOCK_ROWS`. */
export const BLOCK_ROWS = 8;
export const BLOCK_BYTES = 8 * BLOCK_ROWS;
export const BLOCK_VECTORS = BLOCK_ROWS / 2;
export const MAX_TILE_ROWS = 1024;

/** An instruction is four 32-bit words. The last three are slots: places that each hold one tile of one column. */
export const INSTRUCTION_WORDS = 4;
export const CODE = 0;
export const OUT = 1;
export const LEFT = 2;
export const RIGHT = 3;

// Flags above the operator's code. A uniform operand is the same in every row, so only its first block exists.
export const CODE_MASK = 0xff;
export const LEFT_UNIFORM = 0x100;
export const RIGHT_UNIFORM = 0x200;
export const UNIFORM = LEFT_UNIFORM | RIGHT_UNIFORM;
/** Only the next instruction reads the result, so the two may be fused. */
export const FEEDS_NEXT = 0x400;
/** Assembly takes time, so operators with these flags are left out of the kernel until one of their kind is needed. */
export const TRANSCENDENTAL = 0x800;
export const RARE = 0x1000 | TRANSCENDENTAL;
/** The bits from here up say which JavaScript function, or which fused loop, an instruction calls. */
export const CALLEE_SHIFT = 13;

/** Enough bits of 2/π to leave 190 below the point after multiplying by the largest double. */
export const TWO_OVER_PI_BITS = 1168;
/** The numbers that give the sine in one quadrant: two for the leading term, then eight coefficients. */
export const SERIES_LENGTH = 10;
/** The bits of an exponent's fraction that `exp` looks up. */
export const FRACTION_BITS = 8;

// Addresses in the kernel's memory: three tables, the first of them followed by zeros, then four scratch columns.
export const TWO_OVER_PI = 0;
export const QUADRANT_SERIES = 256;
export const POWERS_OF_TWO = QUADRANT_SERIES + 4 * 4 * SERIES_LENGTH * 16;
export const REMAINDERS = POWERS_OF_TWO + 8 * 2 ** FRACTION_BITS;
export const MULTIPLES = REMAINDERS + 8 * MAX_TILE_ROWS + BLOCK_BYTES;
export const QUOTIENTS = MULTIPLES + 8 * MAX_TILE_ROWS + BLOCK_BYTES;
export const INTERMEDIATES = QUOTIENTS + 8 * MAX_TILE_ROWS + BLOCK_BYTES;
/** From here on, memory belongs to the caller. */
export const WORKSPACE = INTERMEDIATES + 8 * MAX_TILE_ROWS;
