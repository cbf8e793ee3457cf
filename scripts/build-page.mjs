// Bundles the pages of the dashboard and the playground, with their libraries, into dist/page/ and dist/playground/.
import { build } from "esbuild";

const icon = { in: "app/dashboard/page/icon.svg", out: "icon" };

for (const [folder, name] of [
  ["app/dashboard/page", "page"],
  ["app/playground/page", "playground"],
]) {
  const files = [`${name}.ts`, `${name}.css`, "index.html"];
  await build({
    entryPoints: [icon, ...files.map((file) => ({ in: `${folder}/${file}`, out: file.split(".")[0] }))],
    outdir: `dist/${name}`,
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    logLevel: "warning",
  });
}
