import { InvalidArgumentError } from "commander";

// Flags are only read here. Whether a value makes sense is for the library to say, as it would to any caller.

export function numberFlag(text: string): number {
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()))
    throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function pairFlag(pattern: RegExp, example: string): (text: string) => [number, number] {
  return (text) => {
    const [, first, second = first] = pattern.exec(text.trim()) ?? [];
    if (first === undefined) throw new InvalidArgumentError(`It must look like ${example}.`);
    return [Number(first), Number(second)];
  };
}

export function listFlag(text: string): string[] {
  const items = text.split(/[\s,]+/).filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError("It must list at least one name.");
  return items;
}
