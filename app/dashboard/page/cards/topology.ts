import { count } from "../../../../core/numbers.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import type { Logged } from "../../../../sinks/log/log-event.ts";
import { tickLabel } from "../charts/axis.ts";
import { changeDetector, html, svg } from "../dom.ts";
import { sampledMigrations, sentences } from "../state/sampling.ts";
import { type Page, type Renderer, shown } from "../state/view.ts";

const MOST_ROUTES = 300;
const MOST_LABELLED = 16;
const MOST_MIGRANTS = 64;
const VIEW = { width: 400, height: 340 };
const TRAVEL_MS = 1800;
const TRIPS = 4;
const FRAMES = 30;
const WAYPOINTS = 9;

type Route = Pick<Logged<"migration">, "from" | "to">;

/** Islands on a circle, and curved routes between them, so that the two ways of one link lie apart. */
class Ring {
  readonly radius: number;
  private readonly count: number;

  constructor(islands: number) {
    this.count = islands;
    this.radius = Math.max(1, Math.min(33, 270 / islands));
  }

  placeOf(island: number): [x: number, y: number] {
    const angle = (2 * Math.PI * island) / this.count;
    return [(190 - this.radius) * Math.sin(angle), -(165 - this.radius) * Math.cos(angle)];
  }

  pathOf({ from, to }: Route): string {
    const [[x0, y0], [x1, y1]] = [this.placeOf(from), this.placeOf(to)];
    const [bendX, bendY] = [(x0 + x1) / 2 + (y1 - y0) / 8, (y0 + y1) / 2 - (x1 - x0) / 8];
    const rim = (x: number, y: number): string => {
      const share = (this.radius + 3) / (Math.hypot(bendX - x, bendY - y) || 1);
      return `${x + share * (bendX - x)} ${y + share * (bendY - y)}`;
    };
    return `M ${rim(x0, y0)} Q ${bendX} ${bendY} ${rim(x1, y1)}`;
  }
}

export function topologyRenderer({ byId, say, choose }: Page): Renderer {
  const [routes, islands, migrants] = [svg("g"), svg("g"), byId("migrants")];
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" };
  byId("topology").append(svg("marker", arrow, svg("path", { d: "M0 0 8 4 0 8z" })), routes, islands);
  const [routesChanged, islandsChanged] = [changeDetector(), changeDetector()];

  let arrivals = "";
  islands.addEventListener("click", ({ target }) => {
    const island = (target as Element).closest<SVGElement>(".island");
    if (island) choose({ deme: island.dataset.picked === "true" ? undefined : Number(island.dataset.deme) });
  });

  return ({ run, generation, theme, picked }) => {
    const total = demeCount(run.start.settings);
    byId("islands-card").hidden = total < 2;
    if (total < 2) return;
    const ring = new Ring(total);
    const moves = run.migrations.upTo(generation)?.items.map(({ event }) => event) ?? [];
    const demes = run.demes.at(generation);

    // Left alone between migrations, so that the migrants keep moving.
    if (routesChanged(run, moves.at(-1), theme, migrants.clientWidth, migrants.clientHeight)) {
      const earlier = run.migrations.entries.filter((entry) => entry.generation <= generation);
      const known = new Map(
        earlier.flatMap(({ items }) => items.map(({ event }) => [`${event.from} ${event.to}`, event])),
      );
      const drawn = [...known.values()]
        .slice(0, MOST_ROUTES)
        .map((route) => svg("path", { class: "route", d: ring.pathOf(route) }));
      const used = moves
        .slice(0, MOST_ROUTES)
        .map((move) => svg("path", { class: "route used", d: ring.pathOf(move) }));
      routes.replaceChildren(...drawn, ...used);
      const scale = Math.min(migrants.clientWidth / VIEW.width, migrants.clientHeight / VIEW.height);
      const size = scale * Math.max(6, ring.radius / 2.4);
      const animated = moves.slice(0, MOST_MIGRANTS);
      migrants.replaceChildren(
        ...animated.map(({ from }, index) => migrant(used[index] as SVGPathElement, scale, size, theme.line(from))),
      );
      const moved = count(
        moves.reduce((sum, move) => sum + move.count, 0),
        "migrant",
      );
      const news = moves[0] ? `${moved} arrived in generation ${shown(moves[0].generation)}.` : "No migrants yet.";
      arrivals = sentences(news, known.size > MOST_ROUTES && `The first ${MOST_ROUTES} routes are drawn.`);
    }
    const bests = demes.length > 0 ? "Each island shows its best fitness." : "This generation's demes are not kept.";
    say("islands-note", sentences(arrivals, total <= MOST_LABELLED && bests, sampledMigrations(run)));

    if (!islandsChanged(run, demes.at(-1), theme, picked.deme)) return;
    islands.replaceChildren(
      ...Array.from({ length: total }, (_, deme) => {
        const fitness = demes[deme]?.best;
        const best = fitness ? tickLabel(Number(fitness.toPrecision(4))) : shown(fitness);
        const size = ring.radius * Math.min(0.6, 2.5 / best.length);
        const labels = [
          svg("text", { y: -0.4 * ring.radius, "font-size": 0.33 * ring.radius }, `deme ${deme}`),
          svg("text", { y: 0.18 * ring.radius, "font-size": size, "font-weight": 650 }, best),
        ];
        return svg(
          "g",
          {
            class: "island",
            "data-deme": deme,
            "data-picked": String(deme === picked.deme),
            color: theme.line(deme),
            transform: `translate(${ring.placeOf(deme)})`,
          },
          svg("title", {}, `deme ${deme}: best ${best}`),
          svg("circle", { r: ring.radius }),
          ...(total > MOST_LABELLED ? [] : labels),
        );
      }),
    );
  };
}

/** An HTML dot, since moving one costs the browser a fraction of what moving part of an SVG does. It rests halfway. */
function migrant(route: SVGPathElement, scale: number, size: number, background: string): HTMLElement {
  const waypoints = Array.from({ length: WAYPOINTS }, (_, index) => {
    const { x, y } = route.getPointAtLength((route.getTotalLength() * index) / (WAYPOINTS - 1));
    return { transform: `translate(${scale * x}px, ${scale * y}px)` };
  });
  const dot = html("span", { class: "migrant" });
  Object.assign(dot.style, { background, width: `${size}px` }, waypoints[WAYPOINTS >> 1]);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return dot;
  // All keep one beat, so that migrants still cross when migrations follow each other faster than they travel.
  const delay = -(performance.now() % TRAVEL_MS);
  dot.animate(waypoints, { duration: TRAVEL_MS, delay, easing: `steps(${FRAMES})`, iterations: TRIPS + 0.5 });
  return dot;
}
