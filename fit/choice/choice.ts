/** With many rows and no law in sight, a longer formula predicts better well before it pays its full price. */
const LEAST_SHARE_OF_PRICE = 0.3;
const ROWS_AT_FULL_PRICE = 60;
/** In nats: by how much it must then beat the formula that is best at full price. */
const MARGIN = 6;
/** However many rows there are, a nat of price must remove this share of the error. */
const LEAST_GAIN = 0.0004;

export interface Described {
  /** What the formula costs to write down. */
  readonly price: number;
  /** What the rows then cost. */
  readonly misfit: number;
}

/** The one with the least description length. */
export function chosenFrom<Option extends Described>(options: readonly Option[], rows: number): Option {
  const least = (LEAST_GAIN * rows) / 2;
  const cost = ({ price, misfit }: Option, share: number): number => misfit + Math.max(share, least) * price;
  const bestAt = (share: number): Option => options.reduce((a, b) => (cost(b, share) < cost(a, share) ? b : a));
  const share = Math.max(LEAST_SHARE_OF_PRICE, Math.min(1, ROWS_AT_FULL_PRICE / rows));
  const [plain, accurate] = [bestAt(1), bestAt(share)];
  return cost(accurate, share) + MARGIN < cost(plain, share) ? accurate : plain;
}
