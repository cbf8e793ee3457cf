import { count } from "../../../../core/numbers.ts";
import type { Logged } from "../../../../sinks/log/log-event.ts";
import { changeDetector, html } from "../dom.ts";
import { isFit } from "../state/runs.ts";
import { type Page, type Renderer, shown, type ViewState } from "../state/view.ts";

type Candidate = Logged<"fit">["choice"];

/** What `fit` made of its search belongs to the search's last generation. */
export function fitInView({ run, isLatest }: ViewState): Logged<"fit"> | undefined {
  return isLatest ? run.latest("fit") : undefined;
}

/** The formula that `fit` chose, and the front that it chose from. */
export function formulaRenderer({ byId, say }: Page): Renderer {
  const changed = changeDetector();
  return (view) => {
    const fit = fitInView(view);
    byId("formula-card").hidden = !isFit(view.run);
    if (!changed(fit)) return;
    byId("formula-front").hidden = !fit;
    say("formula", fit?.choice.formula ?? "");
    say("formula-note", fit ? describe(fit) : "It is simplified, tuned and chosen after the last generation.");
    byId("formula-rows").replaceChildren(
      ...(fit?.front ?? []).map(({ formula, size, training, validation }) => {
        const isChosen = formula === fit?.choice.formula;
        const cells = [`${isChosen ? "▸ " : ""}${size}`, rSquared(training.r2), rSquared(validation?.r2), formula];
        return html("tr", { "aria-current": String(isChosen) }, ...cells.map((cell) => html("td", {}, cell)));
      }),
    );
    const chosen = byId("formula-rows").querySelector("[aria-current=true]");
    const scroller = byId("formula-front");
    if (chosen) scroller.scrollTop += chosen.getBoundingClientRect().bottom - scroller.getBoundingClientRect().bottom;
  };
}

function describe({ choice: { size, training, validation }, outliers }: Logged<"fit">): string {
  const scores = ({ r2, rmse }: Candidate["training"]): string => `R² ${rSquared(r2)} and RMSE ${shown(rmse)}`;
  const heldOut = validation ? `${scores(validation)} on the held-out rows; ` : "";
  const without = outliers > 0 ? ` These leave out ${count(outliers, "outlier")}.` : "";
  return `${heldOut}${scores(training)} on the training rows.${without} ${count(size, "node")}.`;
}

/** Only a perfect fit shows as 1. */
export function rSquared(value: number | null | undefined): string {
  return typeof value === "number" && value > -10 && value < 1 ? Math.min(value, 0.999999).toFixed(6) : shown(value);
}
