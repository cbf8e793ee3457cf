const { PI, sqrt, sin, cos, exp, log } = Math;

export interface Law {
  readonly name: string;
  /** The training range of each variable. */
  readonly ranges: Readonly<Record<string, readonly [low: number, high: number]>>;
  /** Takes the variables in the order of `ranges`. */
  value(...variables: number[]): number;
}

const usual = [1, 5] as const;
const narrow = [1, 2] as const;

/** Twenty laws of two to five variables, fixed before any default was tuned. */
export const LAWS: readonly Law[] = [
  { name: "kinetic energy", ranges: { m: usual, v: usual }, value: (m, v) => (m * v * v) / 2 },
  { name: "pendulum period", ranges: { l: usual, g: usual }, value: (l, g) => 2 * PI * sqrt(l / g) },
  { name: "thin lens", ranges: { u: usual, v: usual }, value: (u, v) => 1 / (1 / u + 1 / v) },
  { name: "Malus's law", ranges: { i: usual, a: [0, 3] }, value: (i, a) => i * cos(a) * cos(a) },
  { name: "escape velocity", ranges: { m: usual, r: usual }, value: (m, r) => sqrt((2 * 6.674 * m) / r) },
  { name: "Stefan-Boltzmann", ranges: { a: usual, t: [200, 900] }, value: (a, t) => 5.67e-8 * a * t * t * t * t },
  {
    name: "gravitation",
    ranges: { m1: [1e23, 9e24], m2: [100, 900], r: [7e6, 4e7] },
    value: (m1, m2, r) => (6.674e-11 * m1 * m2) / (r * r),
  },
  { name: "ideal gas", ranges: { n: usual, t: [200, 500], v: usual }, value: (n, t, v) => (8.314 * n * t) / v },
  {
    name: "uniform acceleration",
    ranges: { v: usual, a: usual, t: usual },
    value: (v, a, t) => v * t + (a * t * t) / 2,
  },
  {
    name: "projectile range",
    ranges: { v: usual, a: [0.1, 1.4], g: usual },
    value: (v, a, g) => (v * v * sin(2 * a)) / g,
  },
  { name: "radioactive decay", ranges: { n: usual, t: usual, life: usual }, value: (n, t, life) => n * exp(-t / life) },
  { name: "Doppler shift", ranges: { f: usual, v: narrow, c: [4, 10] }, value: (f, v, c) => f / (1 - v / c) },
  {
    name: "relativistic mass",
    ranges: { m: usual, v: narrow, c: [4, 10] },
    value: (m, v, c) => m / sqrt(1 - (v * v) / (c * c)),
  },
  {
    name: "Lorentz force",
    ranges: { q: usual, v: usual, b: usual, a: [0, 3] },
    value: (q, v, b, a) => q * v * b * sin(a),
  },
  {
    name: "centre of mass",
    ranges: { m1: usual, m2: usual, x1: usual, x2: usual },
    value: (m1, m2, x1, x2) => (m1 * x1 + m2 * x2) / (m1 + m2),
  },
  {
    name: "isothermal work",
    ranges: { n: usual, t: usual, v1: usual, v2: usual },
    value: (n, t, v1, v2) => 8.314 * n * t * log(v2 / v1),
  },
  {
    name: "Poiseuille flow",
    ranges: { p: usual, r: narrow, eta: usual, l: usual },
    value: (p, r, eta, l) => (PI * p * r * r * r * r) / (8 * eta * l),
  },
  {
    name: "distance in a plane",
    ranges: { x1: usual, y1: usual, x2: usual, y2: usual },
    value: (x1, y1, x2, y2) => sqrt((x2 - x1) * (x2 - x1) + (y2 - y1) * (y2 - y1)),
  },
  {
    name: "heat conduction",
    ranges: { k: usual, a: usual, t1: usual, t2: usual, d: usual },
    value: (k, a, t1, t2, d) => (k * a * (t2 - t1)) / d,
  },
  {
    name: "Bernoulli's pressure",
    ranges: { p: usual, rho: usual, v: usual, g: usual, h: usual },
    value: (p, rho, v, g, h) => p + (rho * v * v) / 2 + rho * g * h,
  },
];
