import type { Received } from "../state/received.ts";
import { isFit } from "../state/runs.ts";
import { forgottenRuns, sentences } from "../state/sampling.ts";
import type { Page, ViewState } from "../state/view.ts";

const ENDINGS = { solved: "Solved", finished: "Finished", stopped: "Stopped", aborted: "Stopped" };

/** How the run in view stands, and what is amiss with the source. */
export function showState({ byId, say }: Page, received: Received, view: ViewState | undefined): void {
  const { status, lost, earlierLogs, history } = received;
  const [text, tone] = stateOf(received, view);
  say("state", text);
  byId("state").dataset.tone = tone;
  const trouble = sentences(
    lost && "The process that served this page is gone, or out of reach. The page keeps what it has, and tries again.",
    !lost && earlierLogs > 0 && "Another process serves this page now. The runs of the one before are still under Run.",
    status?.trouble,
    forgottenRuns(history),
  );
  say("trouble", trouble);
  if (!view) say("subtitle", `Waiting for a run${status?.source ? ` from ${status.source}` : ""}…`);
}

function stateOf({ status, lost }: Received, view: ViewState | undefined): [text: string, tone: string] {
  if (lost) return ["Disconnected", "bad"];
  if (!view) return [status ? "Waiting" : "Connecting", "calm"];
  const { run } = view;
  const [result, fit] = [run.latest("result"), run.latest("fit")];
  if (result && !fit && isFit(run)) return ["Search over", "calm"];
  if (result?.stoppedBy && !fit) return [`Stopped by ${result.stoppedBy}`, "calm"];
  const ending = (fit ?? result)?.ending;
  if (ending) return [ENDINGS[ending], ending === "solved" ? "good" : "calm"];
  if (run.latest("failure")) return ["Broken off", "bad"];
  if (status?.trouble) return ["Out of reach", "bad"];
  return status?.paused ? ["Paused", "calm"] : ["Running", "busy"];
}
