import uPlotStyles from "uplot/dist/uPlot.min.css" with { type: "text" };
import { History } from "../../../sinks/log/history.ts";
import type { Source, Status } from "../source.ts";
import { actorsRenderer } from "./cards/actors.ts";
import { headlineRenderer, showState } from "./cards/headline.ts";
import { heatMapRenderer } from "./cards/heat-map.ts";
import { programRenderer } from "./cards/program.ts";
import { topologyRenderer } from "./cards/topology.ts";
import { chartsRenderer } from "./charts/charts.ts";
import { elementsOf } from "./dom.ts";
import { offerDataDownloads } from "./downloads.ts";
import { MARKUP } from "./markup.ts";
import { controlsRenderer, timelineRenderer } from "./playback.ts";
import { portraitRenderer } from "./portraits/portrait.ts";
import baseStyles from "./styles/base.css" with { type: "text" };
import cardStyles from "./styles/cards.css" with { type: "text" };
import frameStyles from "./styles/frame.css" with { type: "text" };
import { onThemeChange, readTheme } from "./theme.ts";
import { type Picked, viewOf } from "./view-state.ts";

/** New events are drawn after a rest of several times what the last drawing took, so the run keeps its cores. */
const REST_PER_WORK = 10;
const LEAST_REST_MS = 80;
const LONGEST_REST_MS = 1500;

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

  const elements = elementsOf(root);
  const { byId } = elements;
  const mounted = new AbortController();
  const picked: Picked = {};
  let history = new History();
  let theme = readTheme();
  let status: Status | undefined;
  let restMs = 0;
  let resting = false;
  let requested = false;

  const showControls = controlsRenderer(elements);
  const renderers = [
    headlineRenderer(elements, choose),
    timelineRenderer(
      elements,
      choose,
      (control) => void source.send(control).catch(() => {}),
      ownsPage ? document.body : host,
    ),
    heatMapRenderer(elements),
    topologyRenderer(elements),
    portraitRenderer(elements),
    chartsRenderer(elements, choose),
    programRenderer(elements),
    actorsRenderer(elements),
  ];

  function draw(): void {
    if (mounted.signal.aborted) return;
    const startedAt = performance.now();
    const view = viewOf(history, picked, theme);
    requested = false;
    byId("main").hidden = byId("playback").hidden = !view;
    showState(elements, view, status);
    showControls(status);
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
    drawNow();
  }

  function restyle(): void {
    theme = readTheme();
    drawNow();
  }

  const stopListening = source.listen((update) => {
    if (update.type === "events") {
      for (const event of update.events) history.add(event);
      drawSoon();
    } else if (update.type === "reset") {
      history = new History();
      choose({ run: undefined, generation: undefined });
    } else {
      const next = update.type === "status" ? update.status : undefined;
      if (JSON.stringify(next) !== JSON.stringify(status)) drawNow();
      status = next;
    }
  });

  onThemeChange(restyle, mounted.signal);
  addEventListener("resize", restyle, { signal: mounted.signal });
  const pictures = new ResizeObserver(drawNow);
  for (const picture of root.querySelectorAll(".picture")) pictures.observe(picture);
  for (const id of ["layer", "by-deme", "overlay"]) byId(id).addEventListener("change", drawNow);
  // So that the keyboard can scroll them.
  for (const scroller of root.querySelectorAll<HTMLElement>(".scroller")) scroller.tabIndex = 0;
  offerDataDownloads(elements, () => history);

  return () => {
    mounted.abort();
    stopListening();
    pictures.disconnect();
    host.replaceWith(...host.childNodes);
  };
}
