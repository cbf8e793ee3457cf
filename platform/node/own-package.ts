import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);

/** Where this very copy of the package keeps an entry point, such as "skerry". */
export function ownEntry(specifier: string): URL {
  return pathToFileURL(require.resolve(specifier));
}
