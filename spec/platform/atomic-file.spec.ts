import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomically } from "../../platform/node/files/atomic-file.ts";
import { scratchFolder } from "../command.ts";

test("of several writers that claim one file, exactly one succeeds", async () => {
  const folder = scratchFolder();
  const path = join(folder, "claim");
  const claims = ["0", "1", "2", "3"].map((text) => writeAtomically(path, text, { exclusive: true }));
  const codes = (await Promise.allSettled(claims)).map(({ reason }) => reason?.code);
  expect(codes.toSorted()).toEqual(["EEXIST", "EEXIST", "EEXIST", undefined]);
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["claim"], String(codes.indexOf(undefined))]);
});

test("a write that fails leaves the old file, and one that succeeds keeps its link and permissions", async () => {
  const folder = scratchFolder();
  const [file, link] = ["file", "link"].map((name) => join(folder, name));
  writeFileSync(file, "old");
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  function* broken() {
    yield "half";
    throw new Error("no luck");
  }
  await expect(writeAtomically(link, broken())).rejects.toThrow("no luck");
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["file", "link"], "old"]);
  await writeAtomically(link, "new");
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["new", 0o600]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});
