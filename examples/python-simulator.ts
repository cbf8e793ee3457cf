// A simulator in another language: two Python processes each score one program at a time.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { defineProblem, evolve, type Program } from "skerry";

function startSimulator() {
  const child = spawn("python3", [fileURLToPath(new URL("cart.py", import.meta.url))], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  return { child, answers: createInterface(child.stdout)[Symbol.asyncIterator]() };
}

const treeOf = ({ name, children }: Program): unknown[] => [name, ...children.map(treeOf)];
const idle = [startSimulator(), startSimulator()];

const problem = defineProblem({
  name: "cart centring",
  cases: [
    [0.7, 0.3],
    [-0.5, 0.6],
    [0.2, -0.7],
  ],
  // Python runs the programs. These give the primitives their names and arities.
  terminals: { x: ([x]) => x, v: ([, v]) => v },
  functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, abs: Math.abs },
  concurrency: idle.length,
  timeout: 10_000,
  retries: 1,
  async evaluate(program, starts, _random, { signal }) {
    const simulator = idle.pop() ?? startSimulator();
    // A late answer would be taken for the next program's.
    signal.addEventListener("abort", () => simulator.child.kill());
    simulator.child.stdin.write(`${JSON.stringify({ tree: treeOf(program), starts })}\n`);
    const { value, done } = await simulator.answers.next();
    if (done) throw new Error("the simulator has ended");
    idle.push(simulator);
    return JSON.parse(value);
  },
});

const { best } = await evolve({
  problem,
  preset: "folino",
  population: 50,
  generations: 4,
  initialDepth: [2, 4],
  seed: 1,
}).result;
console.log(`${best.program} centres the cart in ${best.fitness.toFixed(2)} s in all`);
for (const { child } of idle) child.stdin.end();
