// Bundles the package's own code into dist/. The type declarations, which take far longer, are set-up.mjs's job.
import { rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { index: "index.ts", thread: "thread.ts", skerry: "app/main.ts", testing: "spec/kit/index.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
});
await import("./build-page.mjs");
