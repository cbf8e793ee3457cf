import { messageOf } from "../../../../core/input-error.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import type { HandCommand } from "../../controls.ts";
import { singledOut } from "../charts/lines.ts";
import { changeDetector, showOptions } from "../dom.ts";
import type { Page, Renderer, ViewState } from "../state/view.ts";

/** The form that sends commands to the run in view. The deme that they go to is the one that is singled out. */
export function steeringRenderer({ byId, say, send, choose }: Page): Renderer {
  const [card, opener] = [byId("steering-card"), byId<HTMLButtonElement>("steer")];
  const [target, rateName] = ["steer-deme", "rate-name"].map((id) => byId<HTMLSelectElement>(id));
  const [rate, program] = [byId<HTMLInputElement>("rate"), byId<HTMLTextAreaElement>("injected")];
  const changed = changeDetector();
  let view: ViewState;
  let isOpen = false;

  function sendsOnSubmit(id: string, commandOf: () => HandCommand): void {
    byId(id).addEventListener("submit", async (event) => {
      event.preventDefault();
      const command = { ...commandOf(), deme: target.value === "" ? undefined : Number(target.value) };
      say("steering-answer", "");
      const refusal = await send({ type: "command", run: view.run.start.run, command }).then(() => "", messageOf);
      byId("steering-answer").dataset.tone = refusal ? "bad" : "good";
      say(
        "steering-answer",
        refusal ? `Refused: ${refusal}` : "Sent. It is marked on the charts once it has taken effect.",
      );
    });
  }

  sendsOnSubmit("restart-form", () => ({ type: "restart" }));
  sendsOnSubmit("reset-form", () => ({ type: "reset" }));
  sendsOnSubmit("rate-form", () => ({ type: "set", options: { [rateName.value]: rate.valueAsNumber } }));
  sendsOnSubmit("inject-form", () => ({ type: "inject", programs: [program.value] }));
  target.addEventListener("change", () => choose({ deme: target.value === "" ? undefined : Number(target.value) }));
  opener.addEventListener("click", () => {
    isOpen = !isOpen;
    opener.ariaExpanded = String(isOpen);
    card.hidden = !isOpen;
    if (isOpen) target.focus();
  });

  return (next) => {
    view = next;
    opener.disabled = !view.isLive || !view.status?.controllable;
    card.hidden = !isOpen || opener.disabled;
    const demes = demeCount(view.run.start.settings);
    if (!changed(demes, singledOut(view))) return;
    const each = demes > 1 ? Array.from({ length: demes }, (_, deme) => [String(deme), `deme ${deme}`]) : [];
    showOptions(target, [["", demes > 1 ? "every deme" : "the population"], ...each], String(singledOut(view) ?? ""));
  };
}
