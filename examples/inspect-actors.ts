// Follows the state machines of a run. To see them in Stately's inspector instead, install @statelyai/inspect and pass
// `inspect: createBrowserInspector().inspect` on a page, or `createSkyInspector().inspect` in Node.
import { ant, evolve, islands } from "skerry";

await evolve({
  problem: ant(),
  preset: "folino",
  model: islands({ count: 2, migration: { every: 1 } }),
  generations: 2,
  seed: 1,
  inspect(event) {
    if (event.type === "@xstate.snapshot" && "id" in event.actorRef && "value" in event.snapshot) {
      console.log(`${event.actorRef.id}: ${event.snapshot.value}, after ${event.event.type}`);
    }
  },
}).result;
