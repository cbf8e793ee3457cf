import type { StopRule } from "../../../metrics/observers/stop-rule.ts";
import { stopOnCollapse, stopOnStagnation } from "../../../parts.ts";
import type { StopFlags } from "../usage/stop.ts";
import { given } from "./choices.ts";
import { measureNamed } from "./measures.ts";

export function stopRulesFrom({ stopStagnant, stopCollapsed }: StopFlags): StopRule[] {
  return [
    given(stopStagnant, (generations) => stopOnStagnation({ generations })),
    given(stopCollapsed, ({ measure, share }) => stopOnCollapse({ measure: measureNamed(measure), share })),
  ].filter((rule) => rule !== undefined);
}
