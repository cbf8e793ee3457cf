import { History } from "../../../sinks/log/history.ts";
import type { Status } from "../dashboard.ts";
import { actorsRenderer } from "./cards/actors.ts";
import { headlineRenderer, showState } from "./cards/headline.ts";
import { heatMapRenderer } from "./cards/heat-map.ts";
import { programRenderer } from "./cards/program.ts";
import { topologyRenderer } from "./cards/topology.ts";
import { chartsRenderer } from "./charts/charts.ts";
import { byId } from "./dom.ts";
import { offerDataDownloads } from "./downloads.ts";
import { showControls, timelineRenderer } from "./playback.ts";
import { portraitRenderer } from "./portraits/portrait.ts";
import { onThemeChange, readTheme } from "./theme.ts";
import { type Picked, viewOf } from "./view-state.ts";

/** New events are drawn after a rest of several times what the last drawing took, so the run keeps its cores. */
const REST_PER_WORK = 10;
const LEAST_REST_MS = 80;
const LONGEST_REST_MS = 1500;

const picked: Picked = {};
let history = new History();
let theme = readTheme();
let status: Status | undefined;
let restMs = 0;
let resting = false;
let requested = false;

const renderers = [
  headlineRenderer(choose),
  timelineRenderer(choose),
  heatMapRenderer(),
  topologyRenderer(),
  portraitRenderer(),
  chartsRenderer(choose),
  programRenderer(),
  actorsRenderer(),
];

function draw(): void {
  const startedAt = performance.now();
  const view = viewOf(history, picked, theme);
  requested = false;
  byId("main").hidden = byId("playback").hidden = !view;
  showState(view, status);
  showControls(status);
  if (view) for (const render of renderers) render(view);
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

const events = new EventSource("events");
events.addEventListener("reset", () => {
  history = new History();
  choose({ run: undefined, generation: undefined });
});
events.addEventListener("message", ({ data }) => {
  history.add(JSON.parse(data));
  drawSoon();
});
events.addEventListener("status", ({ data }) => {
  status = JSON.parse(data);
  restMs = 0;
  drawNow();
});
events.addEventListener("error", () => {
  status = undefined;
  drawNow();
});

onThemeChange(restyle);
addEventListener("resize", restyle);
const pictures = new ResizeObserver(drawNow);
for (const picture of document.querySelectorAll(".picture")) pictures.observe(picture);
for (const id of ["layer", "by-deme", "overlay"]) byId(id).addEventListener("change", drawNow);
// So that the keyboard can scroll them.
for (const scroller of document.querySelectorAll<HTMLElement>(".scroller")) scroller.tabIndex = 0;
offerDataDownloads(() => history);
