import type { Stamped } from "./thinned.ts";

const MOST_BYTES = 16e6;

/** Events that each hold until the next, such as a run's best programs, in bounded memory. The latest always stays. */
export class Steps<Event extends { readonly generation: number }> {
  bytes = 0;
  private items: (Stamped<Event> & { readonly bytes: number })[] = [];

  get events(): Event[] {
    return this.items.map(({ event }) => event);
  }

  get size(): number {
    return this.items.length;
  }

  /** The latest that is kept up to this generation. A later one may have been dropped, so a reader must check. */
  upTo(generation: number): Event | undefined {
    return this.items.findLast(({ event }) => event.generation <= generation)?.event;
  }

  add(item: Stamped<Event>): void {
    const bytes = JSON.stringify(item.event).length;
    this.items.push({ ...item, bytes });
    this.bytes += bytes;
    if (this.bytes > MOST_BYTES) this.keep((index) => index % 2 === 0);
  }

  /** Drops those that hold in none of these generations, which ascend. */
  keepFor(generations: readonly number[]): void {
    let next = 0;
    this.keep((index) => {
      while (generations[next] < this.items[index].event.generation) next++;
      return generations[next] < this.items[index + 1].event.generation;
    });
  }

  since(stamp: number): Stamped<Event>[] {
    return this.items.slice(this.items.findLastIndex((item) => item.stamp <= stamp) + 1);
  }

  private keep(stays: (index: number) => boolean): void {
    this.items = this.items.filter((_, index, { length }) => index === length - 1 || stays(index));
    this.bytes = this.items.reduce((sum, { bytes }) => sum + bytes, 0);
  }
}
