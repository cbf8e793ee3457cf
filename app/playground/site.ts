import { mkdir, readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { InputError, WriteError } from "../../core/input-error.ts";
import { writeAtomically } from "../../platform/node/files/atomic-file.ts";
import { type OutputKind, refuseForeignFile } from "../../platform/node/files/output-file.ts";
import { ownEntry } from "../../platform/node/own-package.ts";
import { listen } from "../listen.ts";
import { PLAYGROUND_PORT } from "./port.ts";

/** It opens every file, which is how a later `--out` tells its own from the user's. */
const MARK = "Written by skerry playground, which may replace this file.";
const OWN_FILE: OutputKind = {
  name: "a file of the playground",
  recognizes: (head) => head.slice(0, 80).includes(MARK),
};
const KINDS: Readonly<Record<string, readonly [type: string, opening: string]>> = {
  ".html": ["text/html", `<!-- ${MARK} -->`],
  ".svg": ["image/svg+xml", `<!-- ${MARK} -->`],
  ".js": ["text/javascript", `/* ${MARK} */`],
  ".css": ["text/css", `/* ${MARK} */`],
  ".txt": ["text/plain", MARK],
};
const HOST = "127.0.0.1";

/** The whole site: each file's text by its name. */
async function siteFiles(): Promise<Map<string, string>> {
  const folder = new URL("playground/", ownEntry("skerry"));
  const paths = [...(await readdir(folder)), "../THIRD-PARTY-LICENSES.txt"];
  const entryOf = async (path: string): Promise<[string, string]> => [
    path.replace("../", ""),
    `${KINDS[extname(path)][1]}\n${await readFile(new URL(path, folder), "utf8")}`,
  ];
  return new Map(await Promise.all(paths.map(entryOf)));
}

/** Writes nothing if any file would take the place of one that is not the playground's. Other files stay. */
export async function writeSite(folder: string, force = false): Promise<void> {
  const files = await siteFiles();
  try {
    if (!force) for (const name of files.keys()) refuseForeignFile(join(folder, name), OWN_FILE);
    await mkdir(folder, { recursive: true });
    for (const [name, text] of files) await writeAtomically(join(folder, name), text);
  } catch (cause) {
    throw cause instanceof InputError ? cause : new WriteError(folder, cause);
  }
}

/** Serves those files and nothing else, on loopback. Without a port, it takes the usual one or else any. */
export async function serveSite(port: number | undefined): Promise<{ url: string; close(): void }> {
  const files = await siteFiles();
  const server = createServer(({ url = "", method }, response) => {
    const name = url.split("?")[0].slice(1) || "index.html";
    if (method !== "GET" && method !== "HEAD") return response.writeHead(405, { Allow: "GET, HEAD" }).end("Use GET.\n");
    if (!files.has(name)) return response.writeHead(404).end("There is no such page.\n");
    const type = `${KINDS[extname(name)][0]}; charset=utf-8`;
    return response.writeHead(200, { "Content-Type": type, "X-Content-Type-Options": "nosniff" }).end(files.get(name));
  });
  const address = await listen(server, "the playground", { host: HOST, port, usualPort: PLAYGROUND_PORT });
  return {
    url: `http://${HOST}:${address.port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
