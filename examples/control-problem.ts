// Side effects: steer a robot so that it sweeps as much of a walled room as it can in 80 steps.
import { defineProblem, evolve } from "skerry";

const SIDE = 6;

class Robot {
  x = 0;
  y = 0;
  heading = [1, 0];
  steps = 80;
  readonly swept = new Set([0]);

  /** The square in front, or undefined at a wall. */
  ahead(): number | undefined {
    const [x, y] = [this.x + this.heading[0], this.y + this.heading[1]];
    return Math.min(x, y) >= 0 && Math.max(x, y) < SIDE ? y * SIDE + x : undefined;
  }
  move(): void {
    const square = this.ahead();
    if (this.steps-- <= 0 || square === undefined) return;
    [this.x, this.y] = [square % SIDE, Math.floor(square / SIDE)];
    this.swept.add(square);
  }
  turn(): void {
    this.steps--;
    this.heading = [-this.heading[1], this.heading[0]];
  }
}

const problem = defineProblem({
  name: "sweeper",
  terminals: { move: (robot: Robot) => robot.move(), turn: (robot) => robot.turn() },
  functions: { both: (_first, _second) => {} },
  lazy: { "if-dirty": (robot, yes, no) => (robot.swept.has(robot.ahead() ?? 0) ? no() : yes()) },
  simulate(run) {
    const robot = new Robot();
    while (robot.steps > 0) run(robot);
    return robot.swept.size;
  },
  maximize: true,
  goal: SIDE * SIDE,
});

const { best } = await evolve({ problem, generations: 30, initialDepth: [2, 4], seed: 1 }).result;
console.log(`swept ${best.fitness} of ${SIDE * SIDE} squares: ${best.program}`);
