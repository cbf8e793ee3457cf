import { InputError, OptionError } from "../../../core/input-error.ts";
import type { Role } from "../../../core/parts/part.ts";
import { explain, type Flag, type FlagGroup, flagFor, UnreadableValue } from "../../cli/flags/flag.ts";

/** What was typed, by the name of the command's flag. A setting that is left out or empty takes its default. */
export type Settings = Readonly<Record<string, string | undefined>>;

export interface Choice {
  readonly value: string;
  readonly label: string;
  readonly description?: string;
}

/** One flag of the command, as a form shows it. */
export interface Field {
  readonly name: string;
  readonly label: string;
  readonly flag: Flag;
  readonly choices?: readonly Choice[];
  /** Any number of the choices may be picked. */
  readonly several?: boolean;
  /** Its label says all, so it needs no help and only half a row. */
  readonly brief?: boolean;
  /** It names a part of this role, whose schema gives further fields. */
  readonly role?: Role;
  /** Whether it means anything beside the other settings. @default always */
  applies?(settings: Settings): boolean;
}

export interface Section {
  readonly title: string;
  readonly folded?: boolean;
  readonly fields: readonly Field[];
}

/** The library's reason to refuse some settings, and the field that it concerns, if one does. */
export interface Refusal {
  readonly field?: string;
  readonly message: string;
}

/** Gives the way to make a field of any flag in these groups. */
export function fieldsOf(groups: readonly FlagGroup[]): (name: string, label: string, more?: Partial<Field>) => Field {
  const flags: Readonly<Record<string, Flag>> = Object.assign({}, ...groups.map((group) => group.flags));
  return (name, label, more) => {
    const flag = flags[name];
    return { name, label, flag, choices: flag.choices?.map((value) => ({ value, label: value })), ...more };
  };
}

/** Only those that are set and apply, in the form's order. Nothing else reaches a run, a link or a command. */
export function inEffect(fields: readonly Field[], settings: Settings): Record<string, string> {
  const set = fields.filter(({ name, applies }) => settings[name]?.trim() && applies?.(settings) !== false);
  return Object.fromEntries(set.map(({ name }) => [name, String(settings[name])]));
}

/** What the command would make of these flags. */
export function flagsFrom(fields: readonly Field[], settings: Settings): Record<string, unknown> {
  const typed = inEffect(fields, settings);
  const read = ({ name, flag }: Field): unknown => {
    const value = typed[name];
    if (value === undefined) return undefined;
    try {
      if (flag.read) return flag.read(value);
      if (value !== "no") throw new UnreadableValue('It must be "no", or be left out.');
      return false;
    } catch (cause) {
      throw cause instanceof InputError ? new FieldError(name, cause) : cause;
    }
  };
  return Object.fromEntries(fields.map((field) => [field.name, read(field)]));
}

/** An error whose field is known. */
export class FieldError extends InputError {
  readonly field: string;

  constructor(field: string, cause: InputError) {
    super(cause.message, { cause });
    this.field = field;
  }
}

/** A flag in a message, with the library's option after it if that is given too: `--sheet ({ sheet })`. */
const NAMED_FLAG = /(?<!\S)(--[\w-]+)(?: \(\{.*?\}\))?/g;

/** The command's own message, with labels in place of flags. */
export function refusalOf(error: InputError, fields: readonly Field[], groups: readonly FlagGroup[]): Refusal {
  const explained = explain(error, groups);
  const fieldOf = (flag?: string): Field | undefined => fields.find(({ name }) => flagFor(name) === flag);
  const named = fieldOf(/^--[\w-]+/.exec(explained)?.[0])?.name;
  const option = error instanceof OptionError && fields.find(({ name }) => name === error.option)?.name;
  const message = explained.replace(NAMED_FLAG, (whole, flag) => fieldOf(flag)?.label ?? whole);
  return { field: error instanceof FieldError ? error.field : (named ?? (option || undefined)), message };
}

/** The words of a command line that give these settings. */
export function wordsFor(fields: readonly Field[], settings: Settings): string[] {
  const typed = inEffect(fields, settings);
  return fields
    .filter(({ name }) => typed[name] !== undefined)
    .flatMap(({ name, flag }) => (flag.negated ? [flagFor(`no-${name}`)] : [flagFor(name), typed[name]]));
}
