import type { Population } from "../../../core/population/population.ts";
import type { Arrivals, ExchangeMemory, Packet } from "../../protocol.ts";

/** What an actor trades with others after each evaluation: migrants, or border cells. */
export interface Exchange {
  /** Replaced, never changed, so that earlier generations can hold on to theirs. */
  memory?: ExchangeMemory;
  offer(population: Population, generation: number): readonly Packet[];
  /** The actors that owe this one a packet in this generation, ascending. */
  senders(generation: number): readonly number[];
  /** The population with those senders' packets in it. It may be the same one, written over. */
  absorb(
    population: Population,
    packets: readonly Packet[],
    generation: number,
  ): { population: Population; arrivals: Arrivals };
}

/** Holds packets until their generation comes. A repeat, early or late, changes nothing. */
export class Inbox {
  private readonly packets = new Map<number, Map<number, Packet>>();
  private taken = -1;

  add(packet: Packet): void {
    if (packet.generation <= this.taken) return;
    this.packets.set(packet.generation, (this.packets.get(packet.generation) ?? new Map()).set(packet.from, packet));
  }

  /** The senders' packets, in their order, or nothing while one is missing. */
  take(generation: number, senders: readonly number[]): Packet[] | undefined {
    const arrived = this.packets.get(generation);
    if (generation <= this.taken || (arrived?.size ?? 0) < senders.length) return undefined;
    const packets = senders.flatMap((sender) => arrived?.get(sender) ?? []);
    if (packets.length < senders.length) return undefined;
    this.packets.delete(generation);
    this.taken = generation;
    return packets;
  }
}
