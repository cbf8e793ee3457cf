import type { Random } from "../../random.ts";

/** Deals the numbers below `size` in random order, shuffling only as far as it deals. */
export class LazyShuffle {
  private readonly cards: Int32Array;
  private dealt = 0;

  constructor(size: number) {
    this.cards = new Int32Array(size);
    for (let card = 0; card < size; card++) this.cards[card] = card;
  }

  get empty(): boolean {
    return this.dealt === this.cards.length;
  }

  /** Takes back all that were dealt. */
  gather(): void {
    this.dealt = 0;
  }

  deal(random: Random): number {
    const { cards, dealt } = this;
    const drawn = dealt + random.int(cards.length - dealt);
    const card = cards[drawn];
    cards[drawn] = cards[dealt];
    cards[this.dealt++] = card;
    return card;
  }
}
