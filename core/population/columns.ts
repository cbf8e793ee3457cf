import { z } from "zod";
import { shaped } from "../parts/options.ts";

export const DIRECTIONS = ["minimize", "maximize"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface ColumnHeading {
  readonly name: string;
  readonly width: number;
  /** Set if it is an objective, whose width is 1. Its values stay as the problem gave them. */
  readonly direction?: Direction;
}

/** Further numbers for each individual: `width` of them, one individual after another. */
export interface PopulationColumn extends ColumnHeading {
  readonly values: Float64Array;
}

/** A number that each individual has from its parents. A measure, selection or model lists those that it reads. */
export interface InheritedColumn {
  readonly name: string;
  /** @param founder The individual's number in generation 0, counted through all the demes. */
  first(founder: number): number;
  /** From the parent that gave the root, and the other one if there is one. A copy is a child too. */
  inherit(parent: number, mate: number | undefined): number;
}

export const inheritedColumnSchema = shaped<InheritedColumn>(
  { name: z.string().min(1), first: z.function(), inherit: z.function() },
  "a column: { name, first, inherit }",
);

/** The founder that an individual reaches by following the parents that gave its root. */
export const ANCESTORS: InheritedColumn = {
  name: "ancestors",
  first: (founder) => founder,
  inherit: (parent) => parent,
};

/** A population's values in one column. */
export function columnOf({ columns }: { readonly columns?: readonly PopulationColumn[] }, name: string): Float64Array {
  const column = columns?.find((candidate) => candidate.name === name);
  if (!column) throw new Error(`the population has no column "${name}": list it in \`columns\` where it is read`);
  return column.values;
}
