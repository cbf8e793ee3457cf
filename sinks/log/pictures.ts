import { Observable } from "rxjs";
import type { SettingsSummary } from "../../actors/events.ts";
import type { Run } from "../../actors/run.ts";
import type { DemeView } from "../../actors/supervisor/views.ts";
import { type Descriptors, NO_CELL } from "../../core/archive/descriptors.ts";
import { archivePicture } from "./archive-picture.ts";
import { frontPicture } from "./front-picture.ts";
import { encodeLayer, MOST_CELLS } from "./heat-layer.ts";
import { hasGrid, picturedCells } from "./layout.ts";
import type { Logged } from "./log-event.ts";
import { mostPictures } from "./run-history.ts";

/** Up to this size, every generation is pictured for as long as a history keeps them all. */
const MOST_CELLS_IN_FULL = 10_000;
/** Besides, the latest generation is taken after a wait that is some fifty times the cost of taking it. */
const WAIT_MS_PER_CELL = 0.02;
const LEAST_WAIT_MS = 90;

type Picture = Logged<"grids" | "front" | "archive">;

export function hasPictures(settings: SettingsSummary): boolean {
  return hasGrid(settings) || settings.objectives !== undefined || settings.descriptors !== undefined;
}

/** A run's grids, front and archive: in every generation of a usual run, and else in as many as cost it little. */
export function pictures(run: Run, number: number, settings: SettingsSummary): Observable<Picture> {
  const cells = picturedCells(settings);
  const waitMs = Math.max(LEAST_WAIT_MS, WAIT_MS_PER_CELL * cells);
  return new Observable((subscriber) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function take(): void {
      clearTimeout(timer);
      timer = undefined;
      void run.inspect().then((views) => {
        for (const picture of views ? picturesOf(views, number, settings) : []) subscriber.next(picture);
      });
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
      if (isDue(generation, cells) || run.paused || run.ending || aborted) take();
      else timer ??= setTimeout(take, waitMs);
    });
  });
}

/** Niches form early, so later pictures lie further apart: at round generations, which a long history keeps too. */
function isDue(generation: number, cells: number): boolean {
  if (cells <= MOST_CELLS_IN_FULL && generation < mostPictures(cells)) return true;
  const spacing = 1 << Math.max(0, 29 - Math.clz32(generation));
  return generation % spacing === 0;
}

function* picturesOf(views: readonly DemeView[], run: number, settings: SettingsSummary): Generator<Picture> {
  const { objectives, descriptors } = settings;
  const [{ generation }] = views;
  if (hasGrid(settings)) yield gridsEvent(views, run);
  if (objectives) {
    const points = views.flatMap(({ onFront = [], columns }) =>
      [...onFront.keys()]
        .filter((place) => onFront[place])
        .map((place) => Object.keys(objectives).map((name) => columns[name][place])),
    );
    yield { type: "front", run, generation, ...frontPicture(points) };
  }
  if (descriptors) {
    const elites = views.flatMap(({ cells = [], fitness }) =>
      [...cells.keys()]
        .filter((place) => cells[place] !== NO_CELL)
        .map((place) => ({ cell: binsOf(descriptors, cells[place]), fitness: fitness[place] })),
    );
    yield { type: "archive", run, generation, ...archivePicture(settings, elites) };
  }
}

/** A cell's bin on each axis. The last axis runs fastest. */
function binsOf(descriptors: Descriptors, cell: number): number[] {
  let rest = cell;
  const backwards = Object.values(descriptors)
    .reverse()
    .map(({ bins }) => {
      const bin = rest % bins;
      rest = (rest - bin) / bins;
      return bin;
    });
  return backwards.reverse();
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
