// `npm run bench` runs the peers suite; `npm run bench -- threads paths` runs others, and `-- all` runs every one.
import { readdirSync } from "node:fs";

const suites = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const asked = process.argv.length > 2 ? process.argv.slice(2) : ["peers"];
const unknown = asked.find((name) => name !== "all" && !suites.includes(name));
if (unknown) {
  console.error(`unknown suite "${unknown}"; choose from all, ${suites.join(", ")}`);
  process.exit(2);
}
for (const name of asked.includes("all") ? suites : asked) {
  console.log(`\n## ${name}\n`);
  await import(`./suites/${name}.ts`);
}
