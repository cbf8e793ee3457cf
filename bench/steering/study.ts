// Do the shipped controllers help the five islands of the folino preset? Run it with `skerry study bench/steering/study.ts --out steering`.
import {
  ant,
  defineStudy,
  multiplexer,
  mutateOnCollapse,
  parity,
  restartOnStagnation,
  rewireToMostDifferent,
} from "skerry";

export default defineStudy({
  title: "The shipped controllers",
  settings: { preset: "folino", population: 500, generations: 100, measures: [] },
  vary: {
    problem: [ant(), parity({ bits: 4 }), multiplexer({ addressBits: 3 })],
    controllers: {
      none: [],
      restart: [restartOnStagnation()],
      mutate: [mutateOnCollapse()],
      rewire: [rewireToMostDifferent()],
    },
  },
  runs: 40,
});
