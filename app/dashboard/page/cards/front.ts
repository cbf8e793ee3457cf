import { count } from "../../../../core/numbers.ts";
import type { Point } from "../../../../core/portrait.ts";
import { frontPicture, MOST_FRONT_POINTS } from "../../../../sinks/log/front-picture.ts";
import { changeDetector, freshCanvas, html, showOptions } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import { drawCurve } from "../portraits/curve.ts";
import { lackOf, sentences } from "../state/sampling.ts";
import { type Page, type Renderer, resultInView, shown } from "../state/view.ts";

/** The Pareto front of the problem's objectives. */
export function frontRenderer({ byId, say, choose }: Page): Renderer {
  const [card, canvas] = [byId("front-card"), byId<HTMLCanvasElement>("front")];
  const menus = ["front-x", "front-y"].map((id) => byId<HTMLSelectElement>(id));
  const [changed, resultChanged] = [changeDetector(), changeDetector()];
  card.firstElementChild?.append(pictureButton(card, "front", () => []));
  for (const menu of menus) menu.addEventListener("change", () => choose({ x: menus[0].value, y: menus[1].value }));

  return (view) => {
    const { run, generation, picked, theme } = view;
    const directions = run.start.settings.objectives ?? {};
    const names = Object.keys(directions);
    const members = resultInView(view)?.paretoFront;
    card.hidden = names.length < 2;
    byId("members-card").hidden = card.hidden || !members;
    if (card.hidden) return;
    if (resultChanged(members)) {
      const row = (tag: "th" | "td", cells: string[]): HTMLElement =>
        html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
      const listed = members?.slice(0, MOST_FRONT_POINTS) ?? [];
      const rows = listed.map(({ objectives, program }) => [
        ...names.map((name) => shown(objectives[name])),
        String(program),
      ]);
      byId("members").replaceChildren(row("th", [...names, "Program"]), ...rows.map((cells) => row("td", cells)));
      say(
        "members-note",
        listed.length < (members?.length ?? 0) ? `The first ${listed.length} are listed. The log has all.` : "",
      );
    }

    const [taken] = run.fronts.at(generation);
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!changed(run, generation, taken, members, picked.x, picked.y, theme, width, height)) return;
    const front =
      taken ?? (members && frontPicture(members.map(({ objectives }) => names.map((name) => objectives[name]))));
    const [x, y] = [picked.x, picked.y].map((name, axis) =>
      name && names.includes(name) ? names.indexOf(name) : axis,
    );
    for (const [axis, menu] of menus.entries()) {
      showOptions(
        menu,
        names.map((name) => [name, name]),
        names[[x, y][axis]],
      );
      menu.hidden = names.length === 2;
    }
    const context = freshCanvas(canvas);
    if (!front) return say("front-note", lackOf(view, "fronts"));
    const points = front.points.map((point): Point => [point[x] ?? Number.NaN, point[y] ?? Number.NaN]);
    const [xLabel, yLabel] = [names[x], names[y]].map(
      (name) => `${name} (${directions[name] === "maximize" ? "higher" : "lower"} is better)`,
    );
    drawCurve({ context, width, height, theme }, { kind: "curve", caption: "", xLabel, yLabel, points, line: [] });
    say(
      "front-note",
      sentences(
        `Generation ${shown(generation)}: ${count(front.size, "point")} that no other beats in every objective.`,
        points.length < front.size && `Sampled: ${points.length} are drawn.`,
      ),
    );
  };
}
