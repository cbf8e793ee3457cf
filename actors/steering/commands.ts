import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import { MAX_DEMES, topologySchema } from "../../core/migration/topology.ts";
import { parseOptions, wholeNumber } from "../../core/parts/options.ts";
import { builtInParts } from "../../core/parts/part.ts";
import { Program } from "../../core/program/program.ts";
import { breedingFields } from "../experiment/breeding-options.ts";
import { migrationFields } from "../experiment/models.ts";
import { deserialize, serialize } from "../experiment/serialization.ts";
import type { UserModule } from "../experiment/user-module.ts";

/** Without one, a command goes to every deme. */
const deme = wholeNumber(0, MAX_DEMES - 1).optional();
const { initialPrograms, ...settable } = breedingFields;
const { every, rate, send, replace } = migrationFields;

const commandSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({
      type: z.literal("set"),
      deme,
      options: z.strictObject(settable, { error: "must be such as { mutationRate: 0.2 }" }),
    }),
    z.strictObject({ type: z.literal("reset"), deme }),
    z.strictObject({ type: z.literal("restart"), deme }),
    z.strictObject({
      type: z.literal("inject"),
      deme,
      programs: initialPrograms.unwrap().refine(({ length }) => length > 0, { error: "must list a program" }),
    }),
    z.strictObject({ type: z.literal("rewire"), topology: topologySchema }),
    z.strictObject({
      type: z.literal("migration"),
      options: z
        .strictObject(
          { every: every.unwrap(), rate: rate.unwrap(), send: send.unwrap(), replace: replace.unwrap() },
          { error: "must be such as { every: 5 }" },
        )
        .partial(),
    }),
    z.strictObject({ type: z.literal("stop"), reason: z.string().max(200).optional() }),
  ],
  { error: "must be one of set, reset, restart, inject, rewire, migration and stop" },
);

/** Changes a run from its next generation on. */
export type Command = z.input<typeof commandSchema>;
export type CheckedCommand = z.output<typeof commandSchema>;

/** A command as plain data, each part in it as `{ $part, options }`. It can be logged, stored and sent again. */
export interface CommandData {
  readonly type: CheckedCommand["type"];
  readonly [field: string]: unknown;
}

/** Turns settings into data and back. Code of the user's is named by its place among the parts that the run knows. */
export class SettingsCodec {
  private readonly known: UserModule;

  constructor(parts: readonly unknown[]) {
    this.known = { path: "the run", digest: "", loadId: "", exported: parts };
  }

  encode(value: object): unknown {
    try {
      return serialize(value, this.known).experiment;
    } catch (cause) {
      if (!(cause instanceof InputError)) throw cause;
      const remedy = "use a built-in part, one that the experiment has, or one that a controller lists in its `parts`";
      throw new InputError(`it holds code of your own that the run does not know: ${remedy}`, { cause });
    }
  }

  decode<Value>(data: unknown): Value {
    return deserialize({ version: "", experiment: data }, builtInParts, this.known);
  }

  /** Throws an `InputError` unless it is a command, as it is written or as data. */
  dataOf(given: unknown): CommandData {
    if (typeof given !== "object" || given === null)
      throw new InputError('a command is an object, such as { type: "restart" }');
    const { programs } = given as { programs?: unknown };
    const printed = Array.isArray(programs) && {
      programs: programs.map((one) => (one instanceof Program ? String(one) : one)),
    };
    const data = this.encode({ ...given, ...printed }) as CommandData;
    this.commandOf(data);
    return data;
  }

  commandOf(data: CommandData): CheckedCommand {
    return parseOptions("send", commandSchema, this.decode(data));
  }
}
