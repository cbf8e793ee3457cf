/** An event, and its place in the order of arrival. */
export interface Stamped<Event> {
  readonly stamp: number;
  readonly event: Event;
}

export interface Entry<Event> {
  readonly generation: number;
  readonly items: Stamped<Event>[];
}

/**
 * Events by generation, in bounded memory. It keeps the first and the latest entries, and between them the first of
 * each stretch of `spacing` generations. That depends on nothing that was dropped, so a copy which is sent only what
 * is still here when it asks ends up with exactly the same entries.
 */
export class Thinned<Event extends { readonly generation: number }> {
  spacing = 1;
  private settled: Entry<Event>[] = [];
  private readonly recent: Entry<Event>[] = [];
  private readonly stretches: number;
  private readonly ends: number;
  private readonly eventsPerEntry: number;

  constructor(stretches: number, ends: number, eventsPerEntry = 1) {
    this.stretches = stretches;
    this.ends = ends;
    this.eventsPerEntry = eventsPerEntry;
  }

  get entries(): Entry<Event>[] {
    return [...this.settled, ...this.recent];
  }

  get size(): number {
    return this.settled.length + this.recent.length;
  }

  get first(): Event | undefined {
    return (this.settled[0] ?? this.recent[0])?.items[0].event;
  }

  get last(): Event | undefined {
    return this.recent.at(-1)?.items[0].event;
  }

  get hasThinned(): boolean {
    return this.spacing > 1 && this.settled.length >= this.ends;
  }

  /** Whether a generation has as many events as it may, so that further ones may have been dropped. */
  get isCrowded(): boolean {
    return this.entries.some(({ items }) => items.length >= this.eventsPerEntry);
  }

  /** The latest entry up to this generation. */
  upTo(generation: number): Entry<Event> | undefined {
    const entries = this.recent[0]?.generation <= generation ? this.recent : this.settled;
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (entries[middle].generation <= generation) low = middle + 1;
      else high = middle;
    }
    return entries[low - 1];
  }

  entryAt(generation: number): Entry<Event> | undefined {
    const entry = this.upTo(generation);
    return entry?.generation === generation ? entry : undefined;
  }

  /** The events of this very generation: none, if it is not kept. */
  at(generation: number): Event[] {
    return this.entryAt(generation)?.items.map(({ event }) => event) ?? [];
  }

  add(item: Stamped<Event>): void {
    const { generation } = item.event;
    const latest = this.recent.at(-1);
    if (latest && generation <= latest.generation) {
      if (generation === latest.generation && latest.items.length < this.eventsPerEntry) latest.items.push(item);
      return;
    }
    this.recent.push({ generation, items: [item] });
    while (generation - (this.first?.generation ?? 0) >= this.stretches * this.spacing) {
      const before = this.settled;
      this.spacing *= 2;
      this.settled = [];
      for (const entry of before) this.settle(entry);
    }
    if (this.recent.length > this.ends) this.settle(this.recent.shift() as Entry<Event>);
  }

  since(stamp: number): Stamped<Event>[] {
    const isOld = ({ items }: Entry<Event>): boolean => items[items.length - 1].stamp <= stamp;
    return [this.settled, this.recent]
      .flatMap((entries) => entries.slice(entries.findLastIndex(isOld) + 1))
      .flatMap(({ items }) => items.filter((item) => item.stamp > stamp));
  }

  private settle(entry: Entry<Event>): void {
    const { settled, spacing } = this;
    const stretchOf = ({ generation }: Entry<Event>): number => Math.floor(generation / spacing);
    if (settled.length < this.ends || stretchOf(entry) > stretchOf(settled[settled.length - 1])) settled.push(entry);
  }
}
