// Control tasks, which have only a `simulate`: no cases, and one number for a program.
import { defineProblem, type Problem } from "skerry";

/** Walks on a map of walls (#), goods (*) and floor. It starts at S, facing east. */
class Robot {
  steps: number;
  collected = 0;
  private readonly squares: Uint8Array;
  private readonly moves: readonly number[];
  private at: number;
  private heading = 0;

  constructor(map: Uint8Array, width: number, start: number, steps: number) {
    this.squares = map.slice();
    this.moves = [1, width, -1, -width];
    this.at = start;
    this.steps = steps;
  }

  sees(turns: number): number {
    return this.squares[this.at + this.moves[(this.heading + turns) & 3]];
  }

  move(): void {
    if (this.steps-- <= 0 || this.sees(0) === WALL) return;
    this.at += this.moves[this.heading];
    this.collected += Number(this.squares[this.at] === GOODS);
    this.squares[this.at] = 0;
  }

  turn(turns: number): void {
    this.steps--;
    this.heading = (this.heading + turns) & 3;
  }
}

const [GOODS, WALL] = [1, 2];

/** The robot must collect all the goods of a map, which has a wall around it, within some steps. */
export function collector(name: string, steps: number, rows: readonly string[]): Problem {
  const width = rows[0].length + 2;
  const text = ["#".repeat(width), ...rows.map((row) => `#${row}#`), "#".repeat(width)].join("");
  const map = Uint8Array.from(text, (square) => (square === "#" ? WALL : Number(square === "*")));
  return defineProblem({
    name,
    terminals: {
      move: (robot: Robot) => robot.move(),
      left: (robot) => robot.turn(3),
      right: (robot) => robot.turn(1),
    },
    functions: { both: (_first, _second) => {} },
    lazy: {
      "if-goods": (robot, yes, no) => (robot.sees(0) === GOODS ? yes() : no()),
      "if-wall": (robot, yes, no) => (robot.sees(0) === WALL ? yes() : no()),
    },
    simulate(run) {
      const robot = new Robot(map, width, text.indexOf("S"), steps);
      while (robot.steps > 0) run(robot);
      return robot.collected;
    },
    maximize: true,
    goal: map.filter((square) => square === GOODS).length,
  });
}

type Motion = Record<string, number>;

/** A program reads the variables of a moving body, and the sign of its answer says which way to push. */
function pusher(name: string, variables: string[], goal: number, cost: (push: (body: Motion) => number) => number) {
  return defineProblem<undefined, Motion>({
    name,
    terminals: Object.fromEntries(variables.map((variable) => [variable, (body: Motion) => body[variable]])),
    functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, abs: (a) => Math.abs(a) },
    constants: (random) => 2 * random.float() - 1,
    simulate: (run) => cost((body) => (run(body) > 0 ? 1 : -1)),
    goal,
  });
}

/** The steps that it takes to bring a cart to rest at the centre, from four starts. The goal is 5% above the optimal rule's. */
export function cartCentering(): Problem {
  const cost = (push: (body: Motion) => number): number => {
    let steps = 0;
    for (const cart of [0.7, -0.4, 0.2, -0.9].map((x, start) => ({ x, v: 0.3 * start - 0.5 }))) {
      for (let step = 0; step < 100 && Math.abs(cart.x) + Math.abs(cart.v) > 0.1; step++, steps++) {
        cart.v += 0.025 * push(cart);
        cart.x += 0.05 * cart.v;
      }
    }
    return steps;
  };
  return pusher("cart centering", ["x", "v"], 1.05 * cost(({ x, v }) => (-x > v * Math.abs(v) ? 1 : -1)), cost);
}

/** The steps, of 400 from each of two starts, for which a pole is no longer upright on a cart that is on its track. */
export function poleBalancing(): Problem {
  return pusher("pole balancing", ["x", "v", "angle", "spin"], 0, (push) => {
    let missed = 0;
    for (const body of [1, -0.7].map((side) => ({ x: side, v: 0.3 * side, angle: 0.08 * side, spin: 0 }))) {
      let left = 400;
      for (; left > 0 && Math.abs(body.x) < 2.4 && Math.abs(body.angle) < 0.21; left--) {
        const force = 9 * push(body);
        body.spin += 0.02 * (15.8 * body.angle - 1.6 * force);
        body.v += 0.02 * (1.07 * force - 0.7 * body.angle);
        body.angle += 0.02 * body.spin;
        body.x += 0.02 * body.v;
      }
      missed += left;
    }
    return missed;
  });
}

/** The steps in which a weak car swings itself out of a valley. The goal is 5% below pushing the way that it rolls. */
export function mountainCar(): Problem {
  const cost = (push: (body: Motion) => number): number => {
    const car = { x: -0.5, v: 0 };
    let steps = 0;
    for (; steps < 300 && car.x < 0.5; steps++) {
      car.v = Math.max(-1, Math.min(1, car.v + (push(car) - 2.5 * Math.cos(3 * car.x)) / 70));
      car.x = Math.max(-1.2, car.x + 0.07 * car.v);
      if (car.x === -1.2) car.v = 0;
    }
    return steps;
  };
  return pusher("mountain car", ["x", "v"], 0.95 * cost(({ v }) => (v >= 0 ? 1 : -1)), cost);
}
