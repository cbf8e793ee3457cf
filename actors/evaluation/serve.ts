import { Subscription } from "rxjs";
import { andThen, orElse } from "../../core/awaitable.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { Forest } from "../../core/program/forest.ts";
import { unpack } from "../../core/program/pack.ts";
import type { Plan } from "../experiment/plan.ts";
import type { MessageOf } from "../protocol.ts";
import { SUPERVISOR, type Transport } from "../transport/transport.ts";
import type { LocalHost } from "./local-host.ts";

/** A forest of this many nodes is left to the batches that still use it. */
const FOREST_NODES = 500_000;

/** A thread's or a worker's answers to `evaluate`. The supervisor sees to it that not too many are asked at once. */
export class EvaluationServer {
  readonly running = new Subscription();
  private readonly plan: Plan;
  private readonly host: LocalHost;
  private readonly transport: Transport;
  private forest?: Forest;

  constructor(plan: Plan, host: LocalHost, transport: Transport) {
    this.plan = plan;
    this.host = host;
    this.transport = transport;
  }

  answer({ id, programs, choice, fresh }: MessageOf<"evaluate">): void {
    const { primitives } = this.plan.problem;
    if (!this.forest || this.forest.count > FOREST_NODES) this.forest = new Forest(primitives);
    const forest = fresh ? new Forest(primitives) : this.forest;
    const batch = new AbortController();
    const abort = new Subscription(() => batch.abort());
    this.running.add(abort);
    const startedAt = performance.now();
    const outcome = orElse<MessageOf<"evaluated">["outcome"]>(
      () =>
        andThen(
          this.host.evaluate({ forest, roots: unpack(forest, programs), choice, fresh }, batch.signal),
          (evaluations) => ({
            evaluations,
            ms: performance.now() - startedAt,
          }),
        ),
      (error) => ({ error: messageOf(error), badInput: error instanceof InputError }),
    );
    void andThen(outcome, (outcome) => {
      this.running.remove(abort);
      if (!this.running.closed) this.transport.publish(SUPERVISOR, { type: "evaluated", id, outcome });
    });
  }
}
