export const target = (x: number): number => x * x * x * x - 3.5 * x + 1;
