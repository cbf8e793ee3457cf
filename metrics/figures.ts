export interface Figures<Name extends string = string> {
  readonly generation: number;
  /** The best fitness in this generation. It is infinite if all are invalid. */
  readonly best: number;
  readonly meanSize: number;
  /** NaN where a measure is undefined. */
  readonly measures: Readonly<Record<Name, number>>;
}

/** The whole population in one generation. */
export interface RunFigures<Name extends string = string> extends Figures<Name> {
  /** Programs made so far. A cell of a grid makes up to two in a generation. */
  readonly evaluations: number;
  /** The generation in which the best of the run so far was found. */
  readonly improvedAt: number;
}
