import { cellCount } from "../../../../core/archive/descriptors.ts";
import { clipped, grouped } from "../../../../core/numbers.ts";
import { type Axis, archiveAxes, archivePicture, squareOf } from "../../../../sinks/log/archive-picture.ts";
import { tickLabel, ticksBetween } from "../charts/axis.ts";
import { changeDetector, freshCanvas, type KeyEntry } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import type { Surface } from "../portraits/surface.ts";
import { lackOf, sentences } from "../state/sampling.ts";
import { type Page, type Renderer, resultInView, shown } from "../state/view.ts";
import { bitmapOf, coloring, type Frame, showRamp, VIRIDIS } from "./ramp.ts";

const LONGEST_PROGRAM = 2000;
const EMPTY = [0, 0, 0, 0];

/** The archive of MAP-Elites. */
export function archiveRenderer({ byId, say }: Page): Renderer {
  const [card, canvas] = [byId("archive-card"), byId<HTMLCanvasElement>("archive")];
  const [changed, generationChanged] = [changeDetector(), changeDetector()];
  let key: KeyEntry[] = [];
  let describe = (_event: MouseEvent): string => "";
  card.firstElementChild?.append(pictureButton(card, "archive", () => key));
  canvas.addEventListener("click", (event) => say("elite", describe(event)));
  canvas.addEventListener("pointermove", (event) => {
    canvas.title = describe(event);
  });

  return (view) => {
    const { run, generation, theme } = view;
    const { settings } = run.start;
    const { descriptors } = settings;
    card.hidden = !descriptors;
    const [[taken], elites] = [run.archives.at(generation), resultInView(view)?.archive];
    const { clientWidth: width, clientHeight: height } = canvas;
    if (card.hidden || !changed(run, generation, taken, elites, theme, width, height)) return;
    const picture = taken ?? (elites && archivePicture(settings, elites));
    const surface = { context: freshCanvas(canvas), width, height, theme };
    byId("archive-ramp").hidden = !picture;
    if (generationChanged(run, generation, elites))
      say("elite", `Click a cell for its ${elites ? "program" : "fitness"}.`);
    [key, describe] = [[], () => ""];
    if (!picture) return say("archive-note", lackOf(view, "archives"));

    const axes = archiveAxes(settings);
    const [across, up] = axes;
    const { levels } = picture.fitness;
    const { cells, colors, light, dark } = coloring(VIRIDIS, picture.fitness, settings.maximize);
    const frame = draw(surface, axes, bitmapOf(across.squares, up.squares, cells, colors, EMPTY));
    key = showRamp(byId("archive-ramp"), VIRIDIS, `best ${light}`, `worst ${dark}`);
    const total = cellCount(descriptors ?? {});
    say(
      "archive-note",
      sentences(
        `Generation ${shown(generation)}: ${grouped(picture.occupied)} of ${grouped(total)} cells are filled.`,
        total > cells.length ? "Each square shows the fittest of several cells." : "Brighter cells are fitter.",
      ),
    );

    describe = ({ offsetX, offsetY }) => {
      const column = Math.floor(((offsetX - frame.left) / frame.width) * across.squares);
      const row = Math.floor(((offsetY - frame.top) / frame.height) * up.squares);
      if (column < 0 || column >= across.squares || row < 0 || row >= up.squares) return "";
      const square = row * across.squares + column;
      const place = [spanOf(across, column), spanOf(up, up.squares - 1 - row)].filter(Boolean).join(", ");
      const inSquare = elites?.filter(({ cell }) => squareOf(axes, cell) === square) ?? [];
      const elite = inSquare.sort((a, b) => (a.fitness ?? 0) - (b.fitness ?? 0)).at(settings.maximize ? -1 : 0);
      if (!elite)
        return `${place}: ${cells[square] < levels.length ? `about ${shown(levels[cells[square]])}` : "empty"}`;
      return `${place}: ${shown(elite.fitness)}, ${clipped(String(elite.program), LONGEST_PROGRAM)}`;
    };
  };
}

/** Where a square begins on its axis. */
function edgeOf({ range: [low, high], bins, joined }: Axis, square: number): number {
  return low + ((high - low) * square * joined) / bins;
}

function spanOf(axis: Axis, square: number): string {
  return axis.name && `${axis.name} ${shown(edgeOf(axis, square))} to ${shown(edgeOf(axis, square + 1))}`;
}

function draw(
  { context, width, height, theme }: Surface,
  [across, up]: readonly Axis[],
  bitmap: OffscreenCanvas,
): Frame {
  const { fontSize } = theme;
  const [left, top] = [4 * fontSize, 1.8 * fontSize];
  const frame = { left, top, width: width - left - 1.5 * fontSize, height: height - top - 3 * fontSize };
  const write = (text: string, x: number, y: number, textAlign: CanvasTextAlign): void =>
    Object.assign(context, { fillStyle: theme.muted, textAlign }).fillText(text, x, y, width);
  const shareOf = (axis: Axis, value: number): number =>
    (value - axis.range[0]) / (edgeOf(axis, axis.squares) - axis.range[0]);
  Object.assign(context, { font: theme.font, textBaseline: "middle", imageSmoothingEnabled: false });
  Object.assign(context, { fillStyle: theme.well }).fillRect(left, top, frame.width, frame.height);
  context.drawImage(bitmap, left, top, frame.width, frame.height);
  for (const tick of ticksBetween(...across.range)) {
    write(tickLabel(tick), left + frame.width * shareOf(across, tick), top + frame.height + fontSize, "center");
  }
  for (const tick of up.name ? ticksBetween(...up.range) : []) {
    write(tickLabel(tick), left - 5, top + frame.height * (1 - shareOf(up, tick)), "right");
  }
  write(across.name, left + frame.width / 2, height - 0.7 * fontSize, "center");
  write(up.name, 0, 0.7 * fontSize, "left");
  return frame;
}
