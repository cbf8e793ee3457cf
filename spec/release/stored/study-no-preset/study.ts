import { ant, defineStudy, koza1 } from "skerry";

export default defineStudy({
  title: "Two problems",
  settings: { population: 40, generations: 11 },
  vary: { problem: [ant(), koza1()] },
  runs: 2,
});
