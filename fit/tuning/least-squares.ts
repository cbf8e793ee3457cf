/** A column is left out when the earlier ones explain all but this share of its square. */
const COLLINEAR = 1e-11;

/**
 * Least squares by Goodnight's sweep operator, on the inner products of some columns, the last of which is the
 * target. Columns enter and leave the fit one at a time, and the weights and the error are always at hand.
 */
export class LeastSquares {
  private readonly size: number;
  // Plain arrays, as small typed ones are slow to allocate.
  private readonly cells: number[];
  private squares: number[] = [];
  private entered: boolean[] = [];

  /** @param products Row by row. The sweep takes them over. */
  constructor(size: number, products: number[]) {
    this.size = size;
    this.cells = products;
    for (let column = 0; column < size; column++) {
      this.squares.push(products[column * (size + 1)]);
      this.entered.push(false);
    }
  }

  copy(): LeastSquares {
    const copy = new LeastSquares(this.size, this.cells.slice());
    copy.squares = this.squares;
    copy.entered = this.entered.slice();
    return copy;
  }

  /** The summed squared error. Rounding may leave it a little off, even below 0. */
  get error(): number {
    return this.cells[this.cells.length - 1];
  }

  has(column: number): boolean {
    return this.entered[column];
  }

  weightOf(column: number): number {
    return this.has(column) ? this.cells[(column + 1) * this.size - 1] : 0;
  }

  /** How much the error would grow if the column left. */
  worthOf(column: number): number {
    const weight = this.weightOf(column);
    return (weight / Math.abs(this.cells[column * (this.size + 1)])) * weight;
  }

  /** The weights for another target, given its inner product with each column. */
  weightsFor(products: readonly number[]): number[] {
    return products.map((_, column) => {
      let weight = 0;
      for (let other = 0; this.entered[column] && other < products.length; other++)
        if (this.entered[other]) weight -= this.cells[column * this.size + other] * products[other];
      return weight;
    });
  }

  /** That of an entered column's weight, for noise of variance 1. */
  varianceOf(column: number): number {
    return Math.abs(this.cells[column * (this.size + 1)]);
  }

  /** Fits the column too, unless it adds nothing new. Damping shrinks its weight, as Marquardt's method does. */
  enter(column: number, damping = 0, reference: LeastSquares = this): void {
    const diagonal = column * (this.size + 1);
    const unexplained = reference.cells[diagonal];
    if (!(unexplained > COLLINEAR * this.squares[column])) return;
    this.cells[diagonal] += damping * unexplained;
    this.pivot(column, 1);
    this.entered[column] = true;
  }

  leave(column: number): void {
    this.pivot(column, -1);
    this.entered[column] = false;
  }

  /** As if the target had been larger by this multiple of a column that has entered. */
  shiftTarget(column: number, multiple: number): void {
    const { cells, size } = this;
    cells[(column + 1) * size - 1] += multiple;
    cells[(size - 1) * size + column] += multiple;
  }

  private pivot(pivot: number, sign: 1 | -1): void {
    const { cells, size } = this;
    const pivotRow = pivot * size;
    const inverse = 1 / cells[pivotRow + pivot];
    for (let row = 0; row < size; row++) {
      if (row === pivot) continue;
      const start = row * size;
      const ratio = cells[start + pivot] * inverse;
      for (let column = 0; column < size; column++) cells[start + column] -= ratio * cells[pivotRow + column];
      cells[start + pivot] = sign * ratio;
    }
    for (let column = 0; column < size; column++) cells[pivotRow + column] *= sign * inverse;
    cells[pivotRow + pivot] = -inverse;
  }
}
