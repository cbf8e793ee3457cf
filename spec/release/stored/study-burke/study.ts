import { defineStudy, lexicase, parity, tournament } from "skerry";

export default defineStudy({
  title: "Two selections",
  settings: { preset: "burke", problem: parity({ bits: 4 }), population: 40, generations: 5 },
  vary: { selection: { tournament: tournament({ size: 3 }), lexicase: lexicase() } },
  runs: 2,
});
