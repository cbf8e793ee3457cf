/** How far a deme has come with its present attempt. It is plain data, and part of a checkpoint. */
export interface Attempt {
  /** From 1. */
  readonly number: number;
  /** Generations since its best fitness last fell by a notable share, and what it fell to. */
  readonly idle: number;
  readonly mark: number;
}

const NOTABLE_GAIN = 0.02;

export const attemptNumbered = (number: number): Attempt => ({ number, idle: 0, mark: Number.POSITIVE_INFINITY });

/** The attempt after one more generation, whose best had this fitness. */
export function continued(attempt: Attempt, best: number): Attempt {
  return best + NOTABLE_GAIN * Math.abs(best) < attempt.mark
    ? { ...attempt, idle: 0, mark: best }
    : { ...attempt, idle: attempt.idle + 1 };
}

/** Luby, Sinclair and Zuckerman's 1, 1, 2, 1, 1, 2, 4, 1, …, which gives every length of attempt the same total time. */
export function luby(number: number): number {
  const half = 1 << (31 - Math.clz32(number));
  return number === 2 * half - 1 ? half : luby(number - half + 1);
}
