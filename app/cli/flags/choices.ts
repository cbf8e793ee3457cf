import { InputError } from "../../../core/input-error.ts";
import { flagFor, list } from "./flag.ts";

const simplify = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, "");

/** Looks a name up, whatever its letter case and dashes. */
export function choose<Choice>(what: string, name: string, choices: Readonly<Record<string, Choice>>): Choice {
  const known = Object.keys(choices);
  const found = known.find((other) => simplify(other) === simplify(name));
  if (found === undefined) throw new InputError(`unknown ${what} "${name}"; choose from ${known.join(", ")}`);
  return choices[found];
}

export function nameAmong<const Name extends string>(what: string, choices: readonly Name[]) {
  const byName = Object.fromEntries(choices.map((name) => [name, name]));
  return { placeholder: "<name>", choices, read: (typed: string): Name => choose(what, typed, byName) };
}

export function namesAmong<Name extends string>(what: string, choices: readonly Name[]) {
  return { ...list, choices, read: (typed: string): Name[] => list.read(typed).map(nameAmong(what, choices).read) };
}

/** A flag that would change nothing is a mistake worth hearing about. */
export function refuseFlags<Flags>(flags: Flags, names: readonly (keyof Flags & string)[], reason: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new InputError(`${flagFor(flags[given] === false ? `no-${given}` : given)} ${reason}`);
}

/** `base`, with those of the changes that were given. */
export function overridden<Base extends object, Changes extends object>(base: Base, changes: Changes): Base & Changes {
  return {
    ...base,
    ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
  } as Base & Changes;
}
