import { type PathPortrait, PORTRAIT_LIMIT } from "../../core/portrait.ts";
import type { Program } from "../../core/program/program.ts";
import type { Trail } from "./trail.ts";
import type { World } from "./world.ts";

/** The ant's walk, step by step. The simulation that scores it keeps no path, and leaves an ant that goes in circles. */
export function antPortrait(program: Program, trail: Trail, { forward }: World, budget: number): PathPortrait {
  const { width, height, pellets } = trail;
  const food = new Set(pellets);
  const path = [0];
  let pose = 0;
  let steps = 0;

  function run({ name, children }: Program): void {
    if (steps === budget || food.size === 0) return;
    if (name === "if-food-ahead") {
      run(children[food.has(forward[pose] >> 2) ? 0 : 1]);
    } else if (children.length > 0) {
      children.forEach(run);
    } else if (name === "move") {
      steps++;
      pose = forward[pose];
      food.delete(pose >> 2);
      if (path.length < PORTRAIT_LIMIT) path.push(pose >> 2);
    } else {
      steps++;
      pose = pose - (pose % 4) + ((pose + (name === "left" ? 3 : 1)) % 4);
    }
  }

  while (steps < budget && food.size > 0) run(program);
  return {
    kind: "path",
    caption: `The ant eats ${pellets.length - food.size} of ${pellets.length} pellets in ${steps} steps.`,
    width,
    height,
    path,
    found: pellets.filter((cell) => !food.has(cell)).slice(0, PORTRAIT_LIMIT),
    missed: [...food].slice(0, PORTRAIT_LIMIT),
  };
}
