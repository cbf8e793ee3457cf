import { NOBODY, type Offspring } from "./breeding.ts";
import { columnOf, type InheritedColumn } from "./columns.ts";
import type { Population } from "./population.ts";

function extended(
  population: Population,
  declared: readonly InheritedColumn[],
  valueAt: (column: InheritedColumn) => (place: number) => number,
): Population {
  if (declared.length === 0) return population;
  const inherited = declared.map((column) => {
    const value = valueAt(column);
    return { name: column.name, width: 1, values: population.fitness.map((_, place) => value(place)) };
  });
  return { ...population, columns: [...(population.columns ?? []), ...inherited] };
}

/** Generation 0 with the declared columns, its individuals being the run's founders from `first` on. */
export function asFounders(founders: Population, declared: readonly InheritedColumn[], first: number): Population {
  return extended(founders, declared, (column) => (place) => column.first(first + place));
}

/** Evaluated offspring with the declared columns, which they have from their parents. Those with none are founders. */
export function asChildren(
  children: Population,
  declared: readonly InheritedColumn[],
  { parents, mates }: Offspring,
  population: Population,
  firstFounder: number,
): Population {
  return extended(children, declared, (column) => {
    if (!parents) throw new Error(`the breeder must name its offspring's parents, for the column "${column.name}"`);
    const values = columnOf(population, column.name);
    return (place) =>
      parents[place] === NOBODY
        ? column.first(firstFounder + place)
        : column.inherit(values[parents[place]], mates && values[mates[place]]);
  });
}
