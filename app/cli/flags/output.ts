import { USUAL_PORT } from "../../dashboard/port.ts";
import { flagGroup, type Given, type GivenIn, list, number, text } from "./flag.ts";

export const addressFlags = flagGroup({
  calls: ["openDashboard"],
  flags: {
    host: { ...text("<address>"), help: "serve it there, to anyone who can reach it", default: "127.0.0.1" },
    hostNames: { ...list, option: "names", help: "other names by which it is reached, such as a proxy's" },
  },
});

const watchers = flagGroup({
  heading: "Watching",
  calls: ["openDashboard"],
  defaults: { port: USUAL_PORT },
  flags: {
    csv: { ...text("<file>"), help: "write each generation's figures there" },
    force: { help: "let an output replace a file that holds something else" },
    dashboard: {
      ...number,
      placeholder: "[port]",
      option: "port",
      help: "serve a live page, /events and /metrics until Ctrl-C",
    },
    paused: { help: "wait at generation 0 until the page resumes the run" },
    pace: { ...number, help: "start at no more than n generations a second" },
  },
});

const results = flagGroup({
  heading: "Output",
  flags: {
    json: { help: "print every event as JSON Lines" },
    details: { help: "with --json, add heat maps and the like for skerry watch (as --dashboard does)" },
    dump: { ...text("<file>"), help: "write the last generation there as JSON Lines" },
  },
});

export const watchFlags = [watchers, addressFlags] as const;
export const outputFlags = [results, ...watchFlags] as const;

export type AddressFlags = Given<typeof addressFlags>;
export type OutputFlags = GivenIn<typeof outputFlags>;
