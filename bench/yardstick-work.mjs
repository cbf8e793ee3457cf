// A fixed piece of work. It prints the processor seconds that it takes, the least of seven. Changing it voids the peers' rates.
const TREE_NODES = 50_000;
const ROWS = 2000;

/** Branches that cannot be predicted, and loads that depend on each other, as in walking programs. */
function descendTrees(children) {
  let bits = 0x2545f491;
  let steps = 0;
  for (let descent = 0; descent < 500_000; descent++) {
    for (let node = TREE_NODES - 1 - (descent % 997); node > 0; steps++) {
      bits ^= bits << 13;
      bits ^= bits >>> 17;
      bits ^= bits << 5;
      if (bits & 1) node = children[2 * node];
      else node = children[2 * node + 1];
    }
  }
  return steps;
}

/** Streaming arithmetic, as in evaluating over a table. */
function blendColumns(mixed, added) {
  for (let pass = 0; pass < 25_000; pass++) {
    for (let row = 0; row < ROWS; row++) mixed[row] = 0.75 * mixed[row] + added[row];
  }
  return mixed[ROWS - 1];
}

const children = Int32Array.from({ length: 2 * TREE_NODES }, (_, slot) => (slot >> 1) * (slot & 1 ? 0.45 : 0.7));
const seconds = Array.from({ length: 7 }, () => {
  const before = process.cpuUsage();
  const work = descendTrees(children) + blendColumns(new Float64Array(ROWS), new Float64Array(ROWS).fill(1));
  const { user, system } = process.cpuUsage(before);
  return work > 0 ? (user + system) / 1e6 : Number.NaN;
});
console.log(Math.min(...seconds));
