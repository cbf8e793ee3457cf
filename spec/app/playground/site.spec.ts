import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serveSite, writeSite } from "../../../app/playground/site.ts";
import { scratchFolder, skerry, startSkerry } from "../../command.ts";
import { ask } from "../dashboard/viewer.ts";

test("--out replaces its own files and leaves the others", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "notes.txt"), "mine");
  expect((await skerry(["playground", "--out", folder])).code).toBe(0);
  const page = readFileSync(join(folder, "index.html"), "utf8");
  writeFileSync(join(folder, "index.html"), `${page.split("\n")[0]}\nan older one`);
  await writeSite(folder);
  expect(readFileSync(join(folder, "index.html"), "utf8")).toBe(page);
  expect(readFileSync(join(folder, "notes.txt"), "utf8")).toBe("mine");
});

test.each(["index.html", "playground.js"])(
  "--out writes nothing beside a user's own %s, unless forced",
  async (name) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, name), "mine");
    await expect(writeSite(folder)).rejects.toThrow(`${name} is not a file of the playground`);
    await expect(writeSite(join(folder, name))).rejects.toThrow("cannot write");
    expect([readdirSync(folder), readFileSync(join(folder, name), "utf8")]).toEqual([[name], "mine"]);
    await writeSite(folder, true);
    expect(readFileSync(join(folder, name), "utf8")).toContain("Written by skerry playground");
  },
);

test("the command serves only the site, on loopback, until it is interrupted", async () => {
  const { printed, child, done } = startSkerry("playground --port 0");
  const [, url] = await printed(/Playground: (http:\/\/127\.0\.0\.1:\d+\/)\n/);
  expect(await (await fetch(`${url}?from=here`)).text()).toContain("<title>Skerry playground</title>");
  expect((await ask(`${url}engine.js`)).headers["content-type"]).toContain("text/javascript");
  expect((await ask(url, { path: "/../skerry.js" })).statusCode).toBe(404);
  expect((await ask(url, { method: "POST" })).statusCode).toBe(405);
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
});

test("a busy port is refused by name", async () => {
  const { url, close } = await serveSite(0);
  onTestFinished(close);
  await expect(serveSite(Number(new URL(url).port))).rejects.toThrow("already in use");
});
