import { z } from "zod";
import { InputError } from "../../../core/input-error.ts";
import { type AnyPartFactory, configurationOf, type Role } from "../../../core/parts/part.ts";
import * as parts from "../../../parts.ts";
import { choose } from "./choices.ts";
import { list } from "./flag.ts";

/** The library checks the options, as it would any caller's. */
type Choice<Part> = AnyPartFactory & ((options?: object) => Part);

/** The built-in parts of a role that need no options, by their short names. */
export function choicesOf<Part>(role: Role): Record<string, Choice<Part>> {
  const offered = Object.values(parts).filter(
    (part) => part.role === role && part.schema.safeParse({}, { jitless: true }).success,
  );
  return Object.fromEntries(offered.map((part) => [part.shortName, part as Choice<Part>]));
}

export function optionSchema({ schema }: AnyPartFactory, option: string): z.ZodType | undefined {
  return schema instanceof z.ZodObject ? schema.shape[option] : undefined;
}

/** Reads `name` or `name:option=value,…`. An option that is itself a part goes by its short name. */
export function partWithOptions<Part>(role: Role, what: string, typed: string) {
  const [name, ...settings] = typed.split(/[:,]/);
  const create = choose(what, name, choicesOf<Part>(role));
  const options = settings.map((setting): [string, unknown] => {
    const [, key, value] = /^\s*(\w+)\s*=\s*(\S+)\s*$/.exec(setting) ?? [];
    if (key === undefined)
      throw new InputError(`the ${what} has "${setting}", but an option is written name=value, as in sharing:radius=2`);
    const known = create.schema instanceof z.ZodObject ? Object.keys(create.schema.shape) : [];
    const option = known.find((name) => name.toLowerCase() === key.toLowerCase()) ?? key;
    const field = optionSchema(create, option);
    const inner = field instanceof z.ZodDefault && configurationOf(Object(field.def.defaultValue))?.factory.role;
    if (inner) return [option, choose(inner, value, choicesOf(inner))()];
    return [option, Number.isNaN(Number(value)) ? value : Number(value)];
  });
  return { name, create, options: Object.fromEntries(options) };
}

/** @param what What an error calls it. */
export function partNamed<Part>(role: Role, what: string = role) {
  return {
    placeholder: "<name>",
    choices: Object.keys(choicesOf(role)),
    write: (part: object): string => configurationOf(part)?.factory.shortName ?? "",
    read(typed: string): Part {
      const { create, options } = partWithOptions<Part>(role, what, typed);
      return create(options);
    },
  };
}

/** Reads one operator, or several with weights, such as `point:3,hoist`. */
export function mixNamed<Operator>(role: Role, mixed: (mix: { operator: Operator; weight: number }[]) => Operator) {
  const read = (typed: string): Operator => {
    const choices = choicesOf<Operator>(role);
    const mix = list.read(typed).map((kind) => {
      const [, name, weight = "1"] = /^([^:]*)(?::(.*))?$/.exec(kind) ?? [];
      if (!(Number(weight) > 0 && Number(weight) <= 1e9))
        throw new InputError(`--${role}-kind has "${kind}", but a weight is a number above 0, as in subtree:3`);
      return { operator: choose(`kind of ${role}`, name, choices)(), weight: Number(weight) };
    });
    return mix.length === 1 ? mix[0].operator : mixed(mix);
  };
  return { ...partNamed(role), ...list, read };
}
