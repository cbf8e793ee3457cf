export function normalCdf(x: number): number;
export function normalQuantile(p: number): number;
export function tQuantile(p: number, degrees: number): number;
