import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { Subscription } from "rxjs";
import type { Message } from "../../../actors/protocol.ts";
import { SUPERVISOR, type Subject, type Transport } from "../../../actors/transport/transport.ts";
import { wholeNumber } from "../../../core/parts/options.ts";
import { checkAsyncLaws, ensure, ensureEqual, type LawOptions } from "../verdict.ts";

/** One run's transports, for `SUPERVISOR` and the actors 0, 1 and 2. */
export interface Network {
  /** The transport of the host where this subject lives. */
  at(subject: Subject): Transport;
  close?(): unknown;
}

export interface TransportLawOptions extends LawOptions {
  /** How many milliseconds a message may take before it counts as lost. @default 5000 */
  readonly patience?: number;
}

interface Envelope {
  readonly from: Subject;
  readonly to: Subject;
  readonly fitness: number;
}

const SUBJECTS = [0, 1, 2, SUPERVISOR];

const subject = fc.constantFrom(...SUBJECTS);
const envelope = fc.record({ from: subject, to: subject, fitness: fc.oneof(fc.nat(9), fc.double()) });
const examples = fc.record({ envelopes: fc.array(envelope, { minLength: 1, maxLength: 50, size: "max" }) });

/** Its generation is the envelope's number. The kinds alternate, as a transport may hurry packets and batch the rest. */
function messageOf({ fitness }: Envelope, generation: number): Message {
  const individuals = { programs: Int32Array.of(0, 1, 0, -generation), fitness: Float64Array.of(fitness) };
  return generation % 2 === 0
    ? { type: "packet", generation, from: 0, to: 1, individuals }
    : { type: "snapshot", generation, actor: 0, shard: { deme: 0, first: 0, individuals } };
}

interface Delivery {
  readonly to: Subject;
  readonly message: Message;
  readonly duringPublish: boolean;
}

const numberOf = ({ message }: Delivery): number => ("generation" in message ? message.generation : -1);

/** Sends the envelopes, and gives what has come by the time that each has come somewhere. */
async function deliver(
  network: Network,
  envelopes: readonly Envelope[],
  patience: number,
  readersLate: boolean,
): Promise<Delivery[]> {
  const deliveries: Delivery[] = [];
  const readers = new Subscription();
  let publishing = false;
  const read = (to: Subject): void => {
    const messages = network.at(to).messages(to);
    readers.add(messages.subscribe((message) => deliveries.push({ to, message, duringPublish: publishing })));
  };
  const firstLost = (): number =>
    envelopes.findIndex((_, number) => !deliveries.some((one) => numberOf(one) === number));
  try {
    if (!readersLate) SUBJECTS.forEach(read);
    publishing = true;
    for (const [number, sent] of envelopes.entries()) network.at(sent.from).publish(sent.to, messageOf(sent, number));
    publishing = false;
    await sleep(readersLate ? 5 : 0);
    if (readersLate) SUBJECTS.forEach(read);
    for (const deadline = performance.now() + patience; firstLost() >= 0 && performance.now() < deadline; )
      await sleep(1);
    ensure(firstLost() < 0, () => `envelope ${firstLost() + 1} had not come after ${patience} ms`);
    return deliveries;
  } finally {
    readers.unsubscribe();
    await network.close?.();
  }
}

/**
 * Rejects with a `LawError` unless each message reaches its subject, whole, at least once, and after `publish` has
 * returned, also if the reader comes late. `connect` is called for each example.
 */
export async function checkTransport(
  connect: () => Network | Promise<Network>,
  options: TransportLawOptions = {},
): Promise<void> {
  const { patience = 5000 } = options;
  await checkAsyncLaws(
    "transport",
    examples,
    {
      async "brings each message, whole, to its subject and no other"({ envelopes }) {
        for (const delivery of await deliver(await connect(), envelopes, patience, false)) {
          const number = numberOf(delivery);
          ensure(delivery.to === envelopes[number]?.to, () => `envelope ${number + 1} came to ${delivery.to}`);
          ensureEqual(delivery.message, messageOf(envelopes[number], number), "on its way");
        }
      },
      async "never delivers inside publish"({ envelopes }) {
        const deliveries = await deliver(await connect(), envelopes, patience, false);
        ensure(!deliveries.some(({ duringPublish }) => duringPublish), () => "a reader was called before it returned");
      },
      async "keeps messages until their reader comes"({ envelopes }) {
        await deliver(await connect(), envelopes, patience, true);
      },
    },
    { runs: 20, ...options },
    { patience: wholeNumber(1, 3_600_000).optional() },
  );
}
