import type { Plan } from "../../../../actors/experiment/plan.ts";
import { createRouter } from "../../../../core/migration/topology.ts";
import { count } from "../../../../core/numbers.ts";
import { configurationOf } from "../../../../core/parts/part.ts";
import { changeDetector, html, setText, svg } from "../../../dashboard/page/dom.ts";
import type { Settings } from "../../settings/field.ts";

/** More would be too small to press. */
const MOST_DRAWN = 20;
const [WIDE, HIGH] = [128, 88];

type Link = readonly [from: number, to: number];
type Point = readonly [x: number, y: number];

/** Draws the islands' links. Picking one island and then another adds the link between them, or removes it. */
export function createTopologyEditor(changed: (change: Settings) => void) {
  const drawing = svg("svg", {
    viewBox: "-150 -108 300 216",
    role: "group",
    "aria-label": "The islands and their links",
  });
  const hint = html("p", { class: "hint", role: "status" });
  const clear = html("button", { type: "button", class: "quiet" }, "Clear links");
  const element = html("div", { class: "topology" }, drawing, html("div", {}, hint, clear));
  const arrows = svg("g", { "aria-hidden": "true" });
  const countChanged = changeDetector();
  let buttons: SVGElement[] = [];
  let links: Link[] = [];
  let plan: Plan | undefined;
  let picked: number | undefined;

  function relink(edges: readonly Link[]): void {
    const sorted = edges.toSorted((one, other) => one[0] - other[0] || one[1] - other[1]);
    // A link from an island to itself counts for nothing, and stands for none.
    changed({ topology: sorted.map((link) => link.join(":")).join() || "0:0" });
  }

  function toggle([from, to]: Link): void {
    const others = links.filter((link) => link[0] !== from || link[1] !== to);
    relink(others.length < links.length ? others : [...links, [from, to]]);
  }

  function pick(island: number | undefined): void {
    const from = picked;
    picked = from === undefined ? island : undefined;
    if (from !== undefined && island !== undefined && from !== island) toggle([from, island]);
    else draw();
  }

  function islandButton(island: number, total: number): SVGElement {
    const [x, y] = placeOf(island, total);
    const shapes = [svg("circle", { r: radiusOf(total) }), svg("text", {}, String(island))];
    const button = svg("g", { role: "button", tabindex: 0, transform: `translate(${x} ${y})` }, ...shapes);
    button.addEventListener("click", () => pick(island));
    button.addEventListener("keydown", (event) => {
      if (!["Enter", " ", "Escape"].includes(event.key)) return;
      event.preventDefault();
      pick(event.key === "Escape" ? undefined : island);
    });
    return button;
  }

  function draw(): void {
    const total = plan?.demes.length ?? 0;
    const drawn = total <= MOST_DRAWN ? total : 0;
    if (countChanged(drawn)) {
      picked = undefined;
      buttons = Array.from({ length: drawn }, (_, island) => islandButton(island, drawn));
      drawing.replaceChildren(arrows, ...buttons);
    }
    for (const shown of [drawing, clear]) shown.toggleAttribute("hidden", drawn === 0);
    for (const [island, button] of buttons.entries()) {
      const targets = links.flatMap(([from, to]) => (from === island ? to : []));
      button.setAttribute("aria-label", `Island ${island}, sends to ${targets.join(", ") || "none"}`);
      button.setAttribute("aria-pressed", String(island === picked));
    }
    arrows.replaceChildren(
      ...links.map((link) =>
        svg("path", {
          d: arrowOf(link, total),
          class: picked === undefined ? "" : link[0] === picked ? "picked" : "faint",
        }),
      ),
    );
    setText(hint, drawn ? advice() : `Up to ${MOST_DRAWN} islands are drawn.`);
  }

  function advice(): string {
    if (picked !== undefined) return `Pick where island ${picked} sends migrants, or stops sending them.`;
    const isRandom = plan?.model.kind === "islands" && configurationOf(plan.model.topology)?.kind === "randomTopology";
    return `${count(links.length, "link")}${isRandom ? ", drawn anew at each migration" : ""}. Pick two islands to link or unlink them.`;
  }

  clear.addEventListener("click", () => relink([]));
  return {
    element,
    /** While the settings are refused, the last picture stays and cannot be edited. */
    show(planned: Plan | undefined): void {
      element.inert = !planned;
      plan = planned ?? plan;
      element.hidden = plan?.model.kind !== "islands";
      if (plan?.model.kind !== "islands") return;
      const total = plan.demes.length;
      const targets = total > MOST_DRAWN ? [] : createRouter(plan.model.topology, total, plan.seed)(0).targets;
      links = targets.flatMap((list, from) => list.map((to): Link => [from, to]));
      draw();
    },
  };
}

const radiusOf = (total: number): number => Math.min(17, 240 / total);

function placeOf(island: number, total: number): Point {
  const angle = (2 * Math.PI * island) / total;
  return total === 1 ? [0, 0] : [WIDE * Math.sin(angle), -HIGH * Math.cos(angle)];
}

/** It keeps to its own right, so that the two directions of a pair stay apart. */
function arrowOf([from, to]: Link, total: number): string {
  const [[x0, y0], [x1, y1]] = [placeOf(from, total), placeOf(to, total)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
  const at = (along: number, aside: number): string =>
    `${x0 + dx * along - dy * aside} ${y0 + dy * along + dx * aside}`;
  const tip = length - radiusOf(total) - 2;
  return `M${at(radiusOf(total), 3.5)}L${at(tip, 3.5)}L${at(tip - 6, 6)}L${at(tip - 6, 1)}L${at(tip, 3.5)}`;
}
