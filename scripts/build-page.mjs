// Bundles the dashboard's page, with its libraries, into dist/page/.
import { build } from "esbuild";

const source = (file) => `app/dashboard/page/${file}`;

await build({
  entryPoints: ["page.ts", "page.css", "index.html", "icon.svg"].map(source),
  outdir: "dist/page",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
});
