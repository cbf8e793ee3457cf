import { once } from "node:events";
import { z } from "zod";
import { folderPath, parseOptions, wholeNumber } from "../../../core/parts/options.ts";
import { serveSite, writeSite } from "../../playground/site.ts";
import { refuseFlags } from "../flags/choices.ts";
import { interruption } from "../interrupt.ts";

const flagsSchema = z.object({
  port: wholeNumber(0, 65_535).optional(),
  out: folderPath.optional(),
  force: z.boolean().optional(),
});

export async function playgroundCommand(given: z.input<typeof flagsSchema>): Promise<void> {
  const flags = parseOptions("playground", flagsSchema, given);
  if (flags.out !== undefined) {
    refuseFlags(flags, ["port"], "cannot go with --out, which writes the site and does not serve it");
    await writeSite(flags.out, flags.force);
    console.error(`Wrote the playground to ${flags.out}. Any web server can serve that folder.`);
    return;
  }
  refuseFlags(flags, ["force"], "needs --out");
  const { signal } = interruption();
  const server = await serveSite(flags.port);
  console.error(`Playground: ${server.url}`);
  if (!signal.aborted) await once(signal, "abort");
  server.close();
}
