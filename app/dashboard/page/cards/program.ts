import { messageOf } from "../../../../core/input-error.ts";
import { clipped, count } from "../../../../core/numbers.ts";
import { type Expression, parseExpression } from "../../../../core/program/text/expression.ts";
import { changeDetector, html } from "../dom.ts";
import { save } from "../downloads.ts";
import { isFit } from "../state/runs.ts";
import { type Page, type Renderer, shown } from "../state/view.ts";
import { drawTree } from "./tree.ts";

const LONGEST_TEXT = 50_000;
const TEXT_WIDTH = 44;
const FIRST_BUDGET = 75;
const LARGEST_BUDGET = 2400;

export function programRenderer({ byId, say }: Page): Renderer {
  const [unfold, frame] = [byId("unfold"), byId("tree-frame")];
  const changed = changeDetector();
  let budget = FIRST_BUDGET;
  let text = "";
  let expression: Expression;

  function showTree(): void {
    frame.scrollLeft = drawTree(byId<SVGElement>("tree"), expression, budget) - frame.clientWidth / 2;
    unfold.hidden = expression.size <= budget || budget >= LARGEST_BUDGET;
  }

  unfold.addEventListener("click", () => {
    budget *= 2;
    showTree();
  });
  const download = html("button", { type: "button", class: "quiet", "aria-label": "Download the program" }, "↓");
  download.addEventListener("click", () => save("program.txt", new Blob([`${text}\n`], { type: "text/plain" })));
  unfold.after(download);

  return ({ run, generation }) => {
    const best = run.bestAt(generation);
    if (!changed(run, best?.program, best?.fitness)) return;
    const title = best?.isShrunk ? "The best program, shrunk after the last generation" : "The best program";
    say("program-title", isFit(run) ? "The search's best program, before it is simplified" : title);
    byId("program-card").hidden = !best;
    if (!best) return;
    text = String(best.program);
    const fitness = `Fitness ${shown(best.fitness)}`;
    const isShort = text.length <= LONGEST_TEXT;
    try {
      expression = parseExpression(text);
    } catch (error) {
      // A saved log may hold any text.
      say("program-note", `${fitness}, ${messageOf(error)}.`);
      say("program-text", text.slice(0, LONGEST_TEXT));
      byId("tree").replaceChildren();
      unfold.hidden = true;
      return;
    }
    const rest = isShort ? "" : " It is too long to show in full: download it.";
    say("program-note", `${fitness}, ${count(expression.size, "node")}, depth ${expression.depth}.${rest}`);
    say("program-text", isShort ? indented(expression) : clipped(text, LONGEST_TEXT));
    showTree();
  };
}

/** The text again, with what is too wide broken into indented lines. */
function indented({ token, children, start, end }: Expression, margin = ""): string {
  if (children.length === 0) return token;
  const separator = end - start <= TEXT_WIDTH ? " " : `\n${margin}  `;
  return `(${[token, ...children.map((child) => indented(child, `${margin}  `))].join(separator)})`;
}
