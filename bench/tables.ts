import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "skerry";

/** Friedman's first function of five uniform inputs, without noise. Gives the file's path. */
export function writeFriedman(folder: string, rows: number): string {
  const random = new Random({ seed: 1, purpose: "friedman" });
  const lines = Array.from({ length: rows }, () => {
    const x = Array.from({ length: 5 }, () => random.float());
    return [...x, 10 * Math.sin(Math.PI * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]].join(",");
  });
  const path = join(folder, `friedman-${rows}.csv`);
  writeFileSync(path, `x0,x1,x2,x3,x4,y\n${lines.join("\n")}\n`);
  return path;
}
