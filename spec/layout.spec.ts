// .dependency-cruiser.cjs holds the order of the folders, and the build holds what the browser's entry may reach.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const SOURCE = ["core", "problems", "metrics", "actors", "platform", "fit", "studies", "sinks", "app"];
const MOST_FILES = 14;

it("keeps about a dozen source files side by side", () => {
  const folders = SOURCE.flatMap((top) =>
    readdirSync(top, { recursive: true })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => dirname(join(top, file))),
  );
  const isCrowded = (folder) => folders.filter((other) => other === folder).length > MOST_FILES;
  expect([...new Set(folders)].filter(isCrowded)).toEqual([]);
});
