import { firstValueFrom, fromEvent, merge, Subject, Subscription, timer } from "rxjs";
import type { Message } from "../protocol.ts";
import type { Placement, PlacementRequest } from "../transport/placement.ts";
import { SUPERVISOR } from "../transport/transport.ts";
import { HostLost, HostStuck } from "./dispatcher.ts";
import { THIS_PROCESS } from "./local-host.ts";
import { RemoteHost } from "./remote-host.ts";
import type { EvaluationService } from "./service.ts";

const LOOK_EVERY_MS = 500;

/** Threads or workers that can be had one by one. */
export interface HostSupply {
  /** Gives a deployment on one host. */
  readonly placement: Placement;
  /** Whether they are threads of this process. */
  readonly local: boolean;
  /** How many there are now. It waits while there are none. */
  capacity(request: PlacementRequest): Promise<number>;
}

export interface PoolSetting {
  readonly supply: HostSupply;
  readonly request: PlacementRequest;
  readonly service: EvaluationService;
  /** Rejects if the host has another problem than the run. */
  verify(host: RemoteHost, name: string): Promise<void>;
  changed(names: readonly string[]): void;
}

/**
 * Keeps every host of the supply scoring programs for the demes in this process, and replaces those that are lost.
 * It resolves once the request's signal has aborted and all are dismissed, and rejects at a fault that would recur.
 */
export async function runPool({ supply, request, service, verify, changed }: PoolSetting): Promise<void> {
  const { plan, notify } = request;
  const failed = new AbortController();
  const signal = AbortSignal.any([request.signal, failed.signal]);
  const stopped = firstValueFrom(fromEvent(signal, "abort"));
  const ready = new Map<RemoteHost, string>();
  const serving = new Map<number, Promise<void>>();

  function announce(): void {
    if (signal.aborted) return;
    service.useHosts(ready.keys());
    changed([...ready.values()].sort());
  }

  async function serve(number: number): Promise<void> {
    const deployment = await supply.placement({ ...request, signal: AbortSignal.any([signal]) });
    const { hosts, transport, losses } = deployment;
    const name = supply.local ? `thread ${number + 1}` : hosts[0];
    const inbox = new Subject<Message>();
    const host = new RemoteHost({
      process: supply.local ? THIS_PROCESS : name,
      transport,
      actor: 0,
      inbox,
      timeLimit: plan.problem.timeLimit,
      concurrency: !supply.local && service.local.awaited ? plan.problem.concurrency : undefined,
      measured: (ms) => service.local.measured(ms),
    });
    const running = new Subscription();
    running.add(transport.messages(SUPERVISOR).subscribe(inbox));
    // First, so that the programs that it had are not given back to it.
    running.add(host.ended.subscribe(() => ready.delete(host) && announce()));
    running.add(
      losses.subscribe({
        next: (loss) => host.ended.next(new HostLost(loss)),
        error: (error) => host.ended.next(error),
      }),
    );
    const end = Promise.race([firstValueFrom(host.ended), stopped]);
    try {
      if ((await Promise.race([verify(host, name).then(() => true), end])) === true) {
        ready.set(host, name);
        announce();
      }
      const cause = await end;
      if (cause instanceof Error) throw cause;
    } catch (error) {
      if (!(error instanceof HostLost)) throw error;
      if (!(error instanceof HostStuck)) notify(`${error.message}; the programs that it had go to the others`);
    } finally {
      running.unsubscribe();
      host.ended.next(new HostLost());
      await deployment.dismiss();
    }
  }

  try {
    while (!signal.aborted) {
      const capacity = await supply.capacity({ ...request, signal });
      for (let number = 0; serving.size < capacity; number++) {
        if (serving.has(number)) continue;
        const life = serve(number).catch((error) => failed.abort(error));
        serving.set(
          number,
          life.finally(() => serving.delete(number)),
        );
      }
      await firstValueFrom(merge(timer(LOOK_EVERY_MS), fromEvent(signal, "abort"), signal.aborted ? [0] : []));
    }
  } catch (error) {
    failed.abort(error);
  }
  await Promise.all(serving.values());
  if (!request.signal.aborted) throw failed.signal.reason;
}
