import { Subject } from "rxjs";
import { expect, onTestFinished, test, vi } from "vitest";
import { channelLink } from "../../../platform/nats/stream/channel-link.ts";

/** A link that is old enough for its longest wait. `sent` has a line for each message on the stream. */
function agedLink() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [arriving, sent] = [new Subject(), []];
  const wrap = (messages) => messages.map((message) => ({ subject: 0, message }));
  const link = channelLink({
    received: () => arriving,
    send: (host, { envelopes }) => sent.push(`${host}: ${envelopes.map(({ message }) => message.type).join(" ")}`),
  });
  link.incoming.subscribe();
  link.send(0, wrap([{ type: "begin" }]));
  vi.advanceTimersByTime(10_000);
  sent.length = 0;
  return {
    sent,
    send: (host, ...messages) => link.send(host, wrap(messages)),
    receive: (...messages) => arriving.next({ envelopes: wrap(messages) }),
  };
}

test("a host's reports wait for each other, until its actors can go no further", () => {
  const { sent, send, receive } = agedLink();
  receive({ type: "advance", through: 4 });
  for (const generation of [1, 2]) send(-1, { type: "reports", generation });
  expect(sent).toEqual([]);
  vi.advanceTimersByTime(100);
  for (const generation of [3, 4]) send(-1, { type: "reports", generation });
  expect(sent).toEqual(["-1: reports reports", "-1: reports reports"]);
});

test("migrants take along what waits, and the generation that ends the run does not wait", () => {
  const { sent, send, receive } = agedLink();
  receive({ type: "advance", through: 50 });
  send(1, { type: "summary", generation: 1 });
  send(1, { type: "packet", generation: 10 });
  receive({ type: "brief", generation: 2, last: true }, { type: "advance", through: 51 });
  send(-1, { type: "readings", generation: 2 });
  expect(sent).toEqual(["1: summary packet", "-1: readings"]);
});

test("the supervisor's leave to go on waits only until the actors are about to need it", () => {
  const { sent, send, receive } = agedLink();
  for (const host of [0, 1]) send(host, { type: "advance", through: 11 });
  receive({ type: "reports", generation: 8 });
  expect(sent).toEqual([]);
  receive({ type: "reports", generation: 9 });
  expect(sent).toEqual(["0: advance", "1: advance"]);
});

test("where there are briefings, the leave to go on travels with the next, or alone if none comes", () => {
  const { sent, send } = agedLink();
  for (const message of [
    { type: "brief", generation: 0 },
    { type: "advance", through: 9 },
    { type: "brief", generation: 1 },
  ]) {
    send(0, message);
    vi.advanceTimersByTime(1000);
  }
  expect(sent).toEqual(["0: brief", "0: advance brief"]);
  send(0, { type: "advance", through: 10 });
  vi.advanceTimersByTime(2000);
  expect(sent.at(-1)).toBe("0: advance");
});
