// Kepler's third law from the planets' distances (in astronomical units) and periods (in years).
// On the command line: skerry fit examples/planets.csv --target period
import { fileURLToPath } from "node:url";
import { exportFormula, fit, readTable, trainingData } from "skerry";

const table = await readTable(fileURLToPath(new URL("planets.csv", import.meta.url)));
const { formula, front } = await fit(trainingData(table, { target: "period" }), { seed: 1, generations: 20 });

for (const { size, training, formula } of front) console.log(size, training.rmse.toPrecision(3), formula.expression);
console.log(`\nChosen: ${formula}`);
console.log(`Ceres, at 2.77 units, should take ${formula.predict({ distance: 2.77 }).toFixed(2)} years.\n`);
console.log(exportFormula(formula, "python"));
