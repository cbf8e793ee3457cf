import { writeAtomically } from "../../platform/node/files/atomic-file.ts";
import { type OutputKind, refuseForeignFile } from "../../platform/node/files/output-file.ts";
import type { Fitted } from "./plots.ts";

const OPENING = '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="generator" content="skerry fit">\n';

export const FIT_PAGE: OutputKind = { name: "a report of skerry fit", recognizes: (head) => head.startsWith(OPENING) };

/** Writes the page in place of an earlier one. The libraries that draw it are loaded only now. */
export async function savePage(path: string, fitted: Fitted, force = false): Promise<void> {
  const { pageOf } = await import("./page.ts");
  if (!force) refuseForeignFile(path, FIT_PAGE);
  await writeAtomically(path, OPENING + pageOf(fitted).text);
}
