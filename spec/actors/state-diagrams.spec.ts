import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { demeMachine } from "../../actors/deme/machine.ts";
import { gateMachine } from "../../actors/supervisor/gate-machine.ts";
import { supervisorMachine } from "../../actors/supervisor/machine.ts";

const PAGE = new URL("../../docs/architecture.md", import.meta.url);

function labelOf({ eventType, guard }) {
  const event = eventType.replace(/^xstate\.(done|error|after)\..*/, (_, kind) =>
    kind === "after" ? "timeout" : kind,
  );
  return [event, guard && `[${guard}]`].filter(Boolean).join(" ");
}

function diagramOf({ id, root }) {
  const arrows = [root, ...Object.values(root.states)].flatMap((state) =>
    [...[...state.transitions.values()].flat(), ...(state.always ?? [])]
      .filter(({ target }) => target)
      .map((arrow) => `  ${state === root ? "any" : state.key} --> ${arrow.target[0].key}: ${labelOf(arrow)}`),
  );
  return [`%% ${id}`, "stateDiagram-v2", `  [*] --> ${root.initial.target[0].key}`, ...arrows].join("\n");
}

// `npx vitest run -u spec/actors/state-diagrams` draws them again.
it("draws the manual's state diagrams from the machines", async () => {
  let page = readFileSync(PAGE, "utf8");
  for (const machine of [demeMachine, supervisorMachine, gateMachine]) {
    const block = new RegExp(`%% ${machine.id}\\n[^\`]*`);
    expect(page).toMatch(block);
    page = page.replace(block, `${diagramOf(machine)}\n`);
  }
  await expect(page).toMatchFileSnapshot(PAGE.pathname);
});
