import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

/** Where the stored checkpoint says that its module lies. */
export const STORED_MODULE_PATH = "/project/experiment.ts";

function cborText(text) {
  const bytes = Buffer.from(text);
  return Buffer.concat([Buffer.from(bytes.length < 24 ? [0x60 + bytes.length] : [0x78, bytes.length]), bytes]);
}

/** Changes the module's path in a run.skerry of version 1, and the checksum with it. All other bytes stay. */
export function moveModule(file, from, to) {
  const bytes = readFileSync(file);
  const old = cborText(from);
  const at = bytes.indexOf(old);
  if (at < 0) throw new Error(`${file} does not name ${from}`);
  const body = Buffer.concat([
    bytes.subarray(bytes.indexOf("\n") + 1, at),
    cborText(to),
    bytes.subarray(at + old.length),
  ]);
  const header = `skerry-run 1 ${createHash("sha256").update(body).digest("hex")}\n`;
  writeFileSync(file, Buffer.concat([Buffer.from(header), body]));
}
