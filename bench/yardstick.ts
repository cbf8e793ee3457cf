import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** How long the work that the peers were timed with takes, as a multiple of ours. */
const PEERS_WORK = 0.94;

/**
 * The processor seconds that the peers' yardstick takes on this machine now. It runs in a fresh process, because in one
 * that has loaded Skerry and a TypeScript loader it takes a third longer, which would flatter every ratio.
 */
export function yardstick(): number {
  const work = fileURLToPath(new URL("yardstick-work.mjs", import.meta.url));
  return PEERS_WORK * Number(execFileSync(process.execPath, [work], { encoding: "utf8" }));
}
