// Sends two runs to one dashboard and one CSV table. Leave out the last line to keep the page up.
import { merge } from "rxjs";
import { ant, cellular, csvSink, evolve, islands, openDashboard, phenotypicEntropy } from "skerry";

const dashboard = await openDashboard();
console.error(`Dashboard: ${dashboard.url}`);

const runs = [islands(), cellular()].map((model) =>
  evolve({ problem: ant(), preset: "folino", model, generations: 10, measures: [phenotypicEntropy()], seed: 1 }),
);
const table = csvSink({ stream: process.stdout, runs });
merge(...runs.map((run) => dashboard.watch(run))).subscribe(table);

await table.done;
await dashboard.close();
