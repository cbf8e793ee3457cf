interface Collection<Piece> {
  readonly pieces: Map<number, Piece>;
  readonly all: Promise<Piece[] | undefined>;
  complete(pieces?: Piece[]): void;
}

/** Gathers one piece from every actor about a generation that they all still hold. */
export class Collector<Piece> {
  private readonly actors: number;
  private readonly ask: (generation: number) => void;
  private readonly open = new Map<number, Collection<Piece>>();

  constructor(actors: number, ask: (generation: number) => void) {
    this.actors = actors;
    this.ask = ask;
  }

  /** The actors must not forget these yet. */
  get generations(): Iterable<number> {
    return this.open.keys();
  }

  /** The pieces by actor, or nothing if the collector is abandoned first. */
  collect(generation: number): Promise<Piece[] | undefined> {
    const underWay = this.open.get(generation);
    if (underWay) return underWay.all;
    let complete: Collection<Piece>["complete"] = () => {};
    const all = new Promise<Piece[] | undefined>((resolve) => {
      complete = resolve;
    });
    this.open.set(generation, { pieces: new Map(), all, complete });
    this.ask(generation);
    return all;
  }

  add(generation: number, actor: number, piece: Piece): void {
    const collection = this.open.get(generation);
    if (!collection || actor >= this.actors || collection.pieces.set(actor, piece).size < this.actors) return;
    this.open.delete(generation);
    collection.complete([...collection.pieces].sort(([a], [b]) => a - b).map(([, gathered]) => gathered));
  }

  abandon(): void {
    for (const { complete } of this.open.values()) complete();
    this.open.clear();
  }
}
