import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError } from "../../core/input-error.ts";
import { type FlagGroup, flagFor, UnreadableValue } from "./flags/flag.ts";

export function addFlags(command: Command, { heading, flags }: FlagGroup): void {
  if (heading) command.optionsGroup(`${heading}:`);
  for (const [name, flag] of Object.entries(flags)) {
    const { placeholder = "", read, help, negated } = flag;
    const option = new Option(`${flagFor(negated ? `no-${name}` : name)} ${placeholder}`.trim(), help);
    command.addOption(
      (read
        ? option.argParser(forCommander(flag.repeatable ? read : once(flagFor(name), read)))
        : option
      ).makeOptionMandatory(flag.required === true),
    );
    // Commander would make it true, as if it had been typed.
    if (negated) command.setOptionValue(name, undefined);
  }
}

/** A second value would silently replace the first. */
function once(flag: string, read: (text: string) => unknown): (text: string) => unknown {
  let first: string | undefined;
  return (typed) => {
    first ??= typed;
    if (typed !== first)
      throw new InputError(
        `${flag} takes one value, but was given ${JSON.stringify(first)} and ${JSON.stringify(typed)}`,
      );
    return read(typed);
  };
}

/** Commander names the flag and the text beside an error of its own class. */
function forCommander(read: (text: string, earlier?: unknown) => unknown): typeof read {
  return (typed, earlier) => {
    try {
      return read(typed, earlier);
    } catch (error) {
      throw error instanceof UnreadableValue ? new InvalidArgumentError(error.message) : error;
    }
  };
}
