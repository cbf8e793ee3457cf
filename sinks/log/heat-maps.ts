import { Observable } from "rxjs";
import type { Run } from "../../actors/run.ts";
import type { DemeView } from "../../actors/supervisor/views.ts";
import { encodeLayer, MOST_CELLS } from "./heat-layer.ts";
import type { Logged } from "./log-event.ts";

/** Up to this size, every generation is pictured. */
const IN_FULL = { cells: 10_000, generations: 1024 };
/** Besides, the latest generation is taken after a wait that is some fifty times the cost of taking it. */
const WAIT_MS_PER_CELL = 0.02;
const LEAST_WAIT_MS = 90;

/** Pictures of a run's grids: of every generation of a usual run, and else of as many as cost it little. */
export function heatMaps(run: Run, number: number, population: number): Observable<Logged<"grids">> {
  const waitMs = Math.max(LEAST_WAIT_MS, WAIT_MS_PER_CELL * population);
  return new Observable((subscriber) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function take(): void {
      clearTimeout(timer);
      timer = undefined;
      run.inspect().then((views) => views && subscriber.next(gridsEvent(views, number)));
    }
    subscriber.add(() => clearTimeout(timer));
    let aborted = false;
    subscriber.add(
      run.aborts$.subscribe(() => {
        aborted = true;
        if (timer) take();
      }),
    );
    return run.generations$.subscribe(({ generation }) => {
      if (isDue(generation, population) || run.paused || run.ending || aborted) take();
      else timer ??= setTimeout(take, waitMs);
    });
  });
}

/** Niches form early, so later pictures lie further apart: at round generations, which a long history keeps too. */
function isDue(generation: number, cells: number): boolean {
  if (cells <= IN_FULL.cells && generation < IN_FULL.generations) return true;
  const spacing = 1 << Math.max(0, 29 - Math.clz32(generation));
  return generation % spacing === 0;
}

/** All grids share one scale, so each layer holds their cells one grid after another. */
function gridsEvent(views: readonly DemeView[], run: number): Logged<"grids"> {
  const shown = views.flatMap((view) => (view.grid ? [{ ...view, ...view.grid }] : []));
  let stride = 1;
  const cellCount = (): number =>
    shown.reduce((sum, { width, height }) => sum + Math.ceil(width / stride) * Math.ceil(height / stride), 0);
  while (cellCount() > MOST_CELLS) stride++;

  function sampled(layer: "fitness" | "origins"): Float64Array {
    const values = new Float64Array(cellCount());
    let next = 0;
    for (const { width, height, [layer]: all } of shown) {
      for (let row = 0; row < height; row += stride) {
        for (let column = 0; column < width; column += stride) values[next++] = all[row * width + column];
      }
    }
    return values;
  }

  return {
    type: "grids",
    run,
    generation: views[0].generation,
    grids: shown.map(({ deme, width, height }) => ({ deme, width, height, stride })),
    fitness: encodeLayer(sampled("fitness")),
    genotype: encodeLayer(sampled("origins")),
  };
}
