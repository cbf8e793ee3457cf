import { count } from "../../../core/numbers.ts";
import { byId, changeDetector, html, say } from "./dom.ts";
import { save } from "./downloads.ts";
import { type Expression, indented, parseExpression } from "./expression.ts";
import { bestOf, type Panel, shown } from "./scene.ts";
import { drawTree } from "./tree.ts";

const LONGEST_TEXT = 50_000;
const TEXT_WIDTH = 44;
const FIRST_BUDGET = 75;
const LARGEST_BUDGET = 2400;

export function programPanel(): Panel {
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

  return (scene) => {
    const best = bestOf(scene);
    if (!changed(best)) return;
    byId("program-card").hidden = !best;
    if (!best) return;
    text = String(best.program);
    expression = parseExpression(text.slice(0, LONGEST_TEXT));
    const shape =
      text.length > LONGEST_TEXT
        ? "too long to show in full: download it"
        : `${count(expression.size, "node")}, depth ${expression.depth}`;
    say("program-note", `Fitness ${shown(best.fitness)}, ${shape}.`);
    say("program-text", indented(expression, TEXT_WIDTH));
    showTree();
  };
}
