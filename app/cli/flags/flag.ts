import { InputError, OptionError } from "../../../core/input-error.ts";

/** What was typed cannot be read at all. Its message is a sentence, and does not name the flag. */
export class UnreadableValue extends InputError {}

/** A flag only reads its text. Whether the value makes sense is for the library to say, as it would to any caller. */
export interface Flag<Value = unknown> {
  readonly help: string;
  /** Such as `<n>`, or `[port]` where it may be left out. A switch has none. */
  readonly placeholder?: string;
  read?(text: string, earlier?: Value): Value;
  /** It may be given several times, and `read` gathers the values. */
  readonly repeatable?: boolean;
  readonly choices?: readonly string[];
  /** The text that stands for a value. */
  write?(value: unknown): string;
  /** The library's option that it gives. @default the flag's own name */
  readonly option?: string;
  /** In words, where its group's `defaults` cannot tell. */
  readonly default?: string;
  readonly required?: boolean;
  /** It is typed with `--no-` in front, and gives false. */
  readonly negated?: boolean;
}

/** Flags that share a heading in the help, and a place among the library's options. */
export interface FlagGroup {
  readonly heading?: string;
  /** The library's calls whose options they give, each with the path to those options if they are nested. */
  readonly calls?: readonly string[];
  /** By option, from the library's own schema or preset. */
  readonly defaults?: object;
  readonly flags: Readonly<Record<string, Flag>>;
}

/** A switch gives a boolean, and a flag whose value is left out gives true. */
type ValueOf<Entry> = Entry extends { read(text: string): infer Value }
  ? Value | (Entry extends { placeholder: `[${string}]` } ? true : never)
  : boolean;

/** What was typed for a group's flags, by flag. */
export type Given<Group extends FlagGroup> = {
  readonly [Name in keyof Group["flags"]]?: ValueOf<Group["flags"][Name]>;
};

export type GivenIn<Groups> = Groups extends readonly [infer First extends FlagGroup, ...infer Rest]
  ? Given<First> & GivenIn<Rest>
  : unknown;

type OptionsOf<Flags> = {
  [Name in keyof Flags as Flags[Name] extends { option: infer Key extends string } ? Key : Name]?: ValueOf<Flags[Name]>;
};

export function flagGroup<const Group extends FlagGroup>(group: Group): Group {
  return group;
}

/** The group with each flag's choices and default written into its help. */
export function withFullHelp({ defaults = {}, flags, ...group }: FlagGroup): FlagGroup {
  const entries = Object.entries(flags).map(([name, flag]) => {
    const { read, choices, write = String, option = name } = flag;
    const usual: unknown = read && Reflect.get(defaults, option);
    const shown = flag.default ?? (usual === undefined ? undefined : write(usual));
    const help = `${flag.help}${choices ? `: ${choices.join(", ")}` : ""}${shown ? ` (default: ${shown})` : ""}`;
    return [name, { ...flag, help }];
  });
  return { ...group, flags: Object.fromEntries(entries) };
}

/** What was typed for a group's flags, by the library's option. */
export function optionsFrom<Group extends FlagGroup>(group: Group, given: Given<Group>): OptionsOf<Group["flags"]> {
  const entries = Object.entries(group.flags).map(([name, { option = name }]) => [option, given[name]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function namesIn<Group extends FlagGroup>(group: Group): (keyof Given<Group> & string)[] {
  return Object.keys(group.flags);
}

export function flagFor(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** For a POSIX shell, to which every word stays text. */
export function commandLine(words: readonly string[]): string {
  const quoted = (word: string): string =>
    /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return ["skerry", ...words].map(quoted).join(" ");
}

/** The error's message, with the flag that was typed in place of the library's option. */
export function explain(error: InputError, groups: readonly FlagGroup[]): string {
  if (!(error instanceof OptionError) || error.complaint === "is not an option") return error.message;
  const path = `${error.call}.${error.option.replace(/(\.\d+)+$/, "")}`;
  for (const { calls = [], flags } of groups) {
    for (const [name, { option = name }] of Object.entries(flags))
      if (calls.some((call) => `${call}.${option}` === path)) return `${flagFor(name)} ${error.complaint}`;
  }
  // The module's own setting, and the user of the command never called evolve.
  return error.call === "evolve" ? `${error.option} ${error.complaint}` : error.message;
}

/** For a flag that builds a part: the library's complaint about an option becomes one about `subject`. */
export function blaming<Part>(subject: string, build: () => Part): Part {
  try {
    return build();
  } catch (cause) {
    throw cause instanceof OptionError ? new InputError(`${subject} ${cause.complaint}`, { cause }) : cause;
  }
}

export function text<const Placeholder extends string>(placeholder: Placeholder) {
  return { placeholder, read: (typed: string): string => typed };
}

/** Gives each text that was typed for the flag. */
export function texts<const Placeholder extends string>(placeholder: Placeholder) {
  return {
    placeholder,
    repeatable: true,
    read: (typed: string, earlier: string[] = []): string[] => [...earlier, typed],
  };
}

export const number = {
  placeholder: "<n>",
  read(typed: string): number {
    if (!/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(typed.trim()))
      throw new UnreadableValue("It must be a number.");
    return Number(typed);
  },
};

export const share = { ...number, placeholder: "<p>" };

export const list = {
  placeholder: "<list>",
  read(typed: string): string[] {
    const items = typed.split(/[\s,]+/).filter(Boolean);
    if (items.length === 0) throw new UnreadableValue("It must list at least one name.");
    return items;
  },
};

export function pair(placeholder: string, pattern: RegExp, example: string) {
  const read = (typed: string): [number, number] => {
    const [, first, second = first] = pattern.exec(typed.trim()) ?? [];
    if (first === undefined) throw new UnreadableValue(`It must look like ${example}.`);
    return [Number(first), Number(second)];
  };
  return { placeholder, read, write: (value: readonly number[]): string => value.join(example.replace(/\d/g, "")) };
}
