export const NEIGHBORHOODS = ["moore", "von-neumann"] as const;
export type Neighborhood = (typeof NEIGHBORHOODS)[number];

/** Cells are indexed row by row. */
export interface Torus {
  readonly width: number;
  readonly height: number;
  readonly neighborhood: Neighborhood;
}

/** A run of consecutive cells, with the cells around it that other blocks own. */
export interface Block {
  /** How many cells the block owns. */
  readonly size: number;
  /** The cell at each place: the block's own, then its border, both ascending. */
  readonly cells: Int32Array;
  /** How many neighbours every cell has. */
  readonly degree: number;
  /** The places of the neighbours of the cell at place p are at p × degree and onward. */
  readonly neighbors: Int32Array;
}

const SIDES = [
  [0, -1],
  [-1, 0],
  [1, 0],
  [0, 1],
];
const CORNERS = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];

/** The steps to a cell's neighbours. On a narrow torus some steps meet, or lead home, and those count once or not at all. */
function neighborSteps({ width, height, neighborhood }: Torus): [right: number, down: number][] {
  const steps = new Map<number, [number, number]>();
  for (const [across, along] of neighborhood === "moore" ? [...SIDES, ...CORNERS] : SIDES) {
    const right = (across + width) % width;
    const down = (along + height) % height;
    if (right + down > 0) steps.set(down * width + right, [right, down]);
  }
  return [...steps.values()];
}

export function blockOf(torus: Torus, first: number, size: number): Block {
  const { width, height } = torus;
  const steps = neighborSteps(torus);
  const neighbors = new Int32Array(size * steps.length);
  const foreign = new Set<number>();
  for (let cell = first, next = 0; cell < first + size; cell++) {
    for (const [right, down] of steps) {
      const neighbor = ((Math.floor(cell / width) + down) % height) * width + ((cell + right) % width);
      if (neighbor < first || neighbor >= first + size) foreign.add(neighbor);
      neighbors[next++] = neighbor;
    }
  }
  const border = Int32Array.from(foreign).sort();
  const cells = new Int32Array(size + border.length).map((_, place) => first + place);
  cells.set(border, size);
  const borderPlaces = new Map(Array.from(border, (cell, index) => [cell, size + index]));
  return {
    size,
    cells,
    degree: steps.length,
    neighbors: neighbors.map((cell) => borderPlaces.get(cell) ?? cell - first),
  };
}

/** A block's own places, first those on its `edge`, which have a neighbour in another block. */
export function edgeFirst({ size, degree, neighbors }: Block): { places: Int32Array; edge: number } {
  const isOnEdge = new Uint8Array(size);
  for (let index = 0; index < neighbors.length; index++)
    if (neighbors[index] >= size) isOnEdge[Math.floor(index / degree)] = 1;
  const places = new Int32Array(size);
  let count = 0;
  for (let place = 0; place < size; place++) if (isOnEdge[place]) places[count++] = place;
  const edge = count;
  for (let place = 0; place < size; place++) if (!isOnEdge[place]) places[count++] = place;
  return { places, edge };
}

/** The width and height, in that order, of the squarest torus with exactly this many cells. */
export function squarestShape(cells: number): [width: number, height: number] {
  let height = Math.floor(Math.sqrt(cells));
  while (cells % height !== 0) height--;
  return [cells / height, height];
}
