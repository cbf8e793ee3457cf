import uPlotStyles from "uplot/dist/uPlot.min.css" with { type: "text" };
import type { Source } from "../source.ts";
import { actorsRenderer } from "./cards/actors.ts";
import { commandsRenderer } from "./cards/commands.ts";
import { formulaRenderer } from "./cards/formula.ts";
import { frontRenderer } from "./cards/front.ts";
import { headlineRenderer } from "./cards/headline.ts";
import { programRenderer } from "./cards/program.ts";
import { showState } from "./cards/state.ts";
import { steeringRenderer } from "./cards/steering.ts";
import { topologyRenderer } from "./cards/topology.ts";
import { chartsRenderer } from "./charts/charts.ts";
import { changeDetector, elementsOf } from "./dom.ts";
import { save } from "./downloads.ts";
import { archiveRenderer } from "./maps/archive.ts";
import { gridRenderer } from "./maps/grid.ts";
import { islandMapRenderer } from "./maps/islands.ts";
import { MARKUP } from "./markup.ts";
import { controlsRenderer, timelineRenderer } from "./playback.ts";
import { portraitRenderer } from "./portraits/portrait.ts";
import { keepInAddress } from "./state/address.ts";
import { csvFile, logFile } from "./state/exports.ts";
import { Received } from "./state/received.ts";
import { type Page, type Picked, viewOf } from "./state/view.ts";
import baseStyles from "./styles/base.css" with { type: "text" };
import cardStyles from "./styles/cards.css" with { type: "text" };
import frameStyles from "./styles/frame.css" with { type: "text" };
import { onThemeChange, readTheme } from "./theme.ts";

/** New events are drawn after a rest of several times what the last drawing took, so the run keeps its cores. */
const REST_PER_WORK = 10;
const LEAST_REST_MS = 80;
const LONGEST_REST_MS = 1500;

const PANELS = [
  headlineRenderer,
  formulaRenderer,
  frontRenderer,
  archiveRenderer,
  gridRenderer,
  islandMapRenderer,
  topologyRenderer,
  portraitRenderer,
  chartsRenderer,
  programRenderer,
  actorsRenderer,
  steeringRenderer,
  commandsRenderer,
];

const styles = new CSSStyleSheet();
styles.replaceSync(uPlotStyles + baseStyles + frameStyles + cardStyles);

export interface MountOptions {
  /** Lets it set the page's title and address, and take its keys wherever the focus is. @default false */
  readonly ownsPage?: boolean;
}

/**
 * Shows a source's runs in an element, until the function returned is called. Its markup and styles live in a shadow
 * root, so a page can hold several. The page links page.css, for the colours and type. What the element already holds
 * is shown among the buttons at the top, or before the title if it has `slot="logo"`.
 */
export function mountDashboard(element: HTMLElement, source: Source, { ownsPage }: MountOptions = {}): () => void {
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  root.innerHTML = MARKUP;
  host.append(...element.childNodes);
  element.append(host);

  const mounted = new AbortController();
  const page: Page = {
    ...elementsOf(root),
    signal: mounted.signal,
    choose,
    send: (control) => source.send(received.forSource(control)),
  };
  const { byId } = page;
  const received = new Received();
  const picked: Picked = {};
  let restMs = 0;
  let resting = false;
  let requested = false;
  let writeAddress: (() => void) | undefined;
  if (ownsPage) writeAddress = keepInAddress(picked, choose, mounted.signal);
  let theme = readTheme();

  const showControls = controlsRenderer(page);
  const renderers = [
    timelineRenderer(page, ownsPage ? document.body : host),
    ...PANELS.map((renderer) => renderer(page)),
  ];

  function draw(): void {
    if (mounted.signal.aborted) return;
    const startedAt = performance.now();
    const view = viewOf(received, picked, theme);
    requested = false;
    byId("main").hidden = byId("playback").hidden = !view;
    showState(page, received, view);
    showControls(received.status);
    if (view) for (const render of renderers) render(view);
    if (view && ownsPage) document.title = `${view.run.start.settings.problem.name} · Skerry`;
    // A timer fires once the browser has painted too.
    setTimeout(() => {
      restMs = Math.min(LONGEST_REST_MS, Math.max(LEAST_REST_MS, REST_PER_WORK * (performance.now() - startedAt)));
    });
  }

  function drawNow(): void {
    if (!requested) requestAnimationFrame(draw);
    requested = true;
  }

  function drawSoon(): void {
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      drawNow();
    }, restMs);
  }

  function choose(change: Picked): void {
    Object.assign(picked, change);
    writeAddress?.();
    drawNow();
  }

  function restyle(): void {
    theme = readTheme();
    choose({});
  }

  const sourceChanged = changeDetector();
  const stopListening = source.listen((update) => {
    received.add(update);
    if (sourceChanged(JSON.stringify(received.status), received.lost, received.earlierLogs)) drawNow();
    else if (update.type === "events" && update.events.length > 0) drawSoon();
  });

  onThemeChange(restyle, mounted.signal);
  addEventListener("resize", restyle, { signal: mounted.signal });
  const pictures = new ResizeObserver(drawNow);
  for (const picture of root.querySelectorAll(".picture")) pictures.observe(picture);
  // So that the keyboard can scroll them.
  for (const scroller of root.querySelectorAll<HTMLElement>(".scroller")) scroller.tabIndex = 0;
  for (const [id, fileOf] of Object.entries({ "save-csv": csvFile, "save-log": logFile })) {
    byId(id).addEventListener("click", () => {
      const { name, lines } = fileOf(received.history);
      save(name, new Blob(lines));
    });
  }

  return () => {
    mounted.abort();
    stopListening();
    pictures.disconnect();
    host.replaceWith(...host.childNodes);
  };
}
