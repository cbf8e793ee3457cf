// A real Chromium for tests and benchmarks:
//   describe.skipIf(!hasBrowser)(…), then `const browser = await launchBrowser()`.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** This list takes the place of Playwright's, so it has those that would use the network or hold back a paint. */
const FEATURES_OFF = [
  "AimEnabled",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  // The unseen address bar's pages would cost each context more than a second.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "PreloadTopChromeWebUI",
  "InitialWebUI",
  "WebUIReloadButton",
  "SpareRendererForSitePerProcess",
];

const QUIET = [
  `--disable-features=${FEATURES_OFF}`,
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** The first of these programs that is on PATH. Without one, CI fails, and elsewhere what needs it is skipped. */
export function findProgram(names: readonly string[], hint: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  if (!found && process.env.CI) throw new Error(`${names[0]} is not on PATH: ${hint}`);
  if (!found) console.warn(`Skipping what needs ${names[0]}: ${hint}`);
  return found;
}

const executablePath =
  process.env.CHROMIUM ||
  findProgram(
    ["chromium", "chromium-browser", "google-chrome"],
    "install it with `apt install chromium`, or set CHROMIUM to the path of Chromium or Chrome",
  );

export const hasBrowser: boolean = executablePath !== undefined;

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath, args: QUIET });
}
