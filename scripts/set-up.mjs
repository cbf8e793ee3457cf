// Installs the dependencies and builds dist/, each only if it is missing or out of date.
// --force always builds, and --installed says that npm itself has just installed the dependencies.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const NOT_BUILT = new Set(["bench", "dist", "docs", "examples", "node_modules", "spec"]);
const STAMP = "dist/.built";

const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

function newestChange(path) {
  if (!statSync(path).isDirectory()) return changedAt(path);
  return Math.max(changedAt(path), ...readdirSync(path).map((name) => newestChange(join(path, name))));
}

process.chdir(join(import.meta.dirname, ".."));
try {
  if (
    !process.argv.includes("--installed") &&
    changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")
  ) {
    console.error("Installing dependencies…");
    run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
  }
  const sources = readdirSync(".").filter((name) => !name.startsWith(".") && !NOT_BUILT.has(name));
  if (process.argv.includes("--force") || changedAt(STAMP) < Math.max(...[...sources, "spec/kit"].map(newestChange))) {
    console.error("Building…");
    run("node scripts/build.mjs");
    // The native compiler has no JavaScript API, so dependency-cruiser keeps the older one installed beside it.
    run("node node_modules/typescript-native/bin/tsc -p tsconfig.build.json");
    writeFileSync(STAMP, "");
  }
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
