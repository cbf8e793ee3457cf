import { randomUUID } from "node:crypto";
import { link, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

const DRAFT = ".partial";

/** Writes whole or not at all. Unless `replace` is set, a file that is already there makes it fail with EEXIST. */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { replace, mode }: { replace: boolean; mode?: number },
): Promise<void> {
  const draft = `${path}.${randomUUID()}${DRAFT}`;
  try {
    await writeFile(draft, content, { flag: "wx", mode, flush: true });
    await (replace ? rename(draft, path) : link(draft, path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Removes what a process that was killed while writing this file left behind. */
export async function removeDrafts(path: string): Promise<void> {
  const drafts = (await readdir(dirname(path))).filter(
    (name) => name.startsWith(`${basename(path)}.`) && name.endsWith(DRAFT),
  );
  await Promise.allSettled(drafts.map((name) => rm(join(dirname(path), name))));
}
