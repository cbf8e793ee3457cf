import type { Awaitable } from "../../core/awaitable.ts";
import type { PackedIndividuals } from "../../core/program/pack.ts";
import type { Placement } from "../transport/placement.ts";
import { Launch } from "./launch.ts";
import { probesOf, together } from "./problem-checks.ts";
import type { RunConfig } from "./run-config.ts";
import type { RunState } from "./run-state.ts";

/** Finds hosts that have proved to have the run's problem, and sees that each deployment is stopped in the end. */
export class Launcher {
  private readonly config: RunConfig;
  private readonly notify: (message: string) => void;
  private readonly live = new Set<Launch>();
  private knownProbes?: Awaitable<PackedIndividuals>;

  constructor(config: RunConfig, notify: (message: string) => void) {
    this.config = config;
    this.notify = notify;
    this.knownProbes = config.resumed?.probes;
  }

  probes(): Awaitable<PackedIndividuals> {
    this.knownProbes ??= probesOf(this.config.plan);
    return this.knownProbes;
  }

  /** @param state Its best program is a probe too, as it depends on more of the problem than random ones do. */
  async prepare(placement: Placement, signal: AbortSignal, state?: RunState): Promise<Launch> {
    const { plan, serialized, inspect } = this.config;
    for (;;) {
      const launch = new Launch(plan, await placement({ plan, serialized, inspect, signal, notify: this.notify }));
      this.live.add(launch);
      let ready = false;
      try {
        const probes = launch.deployment.local
          ? undefined
          : together(plan, [await this.probes(), ...(state ? [state.best] : [])]);
        signal.throwIfAborted();
        ready = !probes || (await launch.verifyHosts(probes, signal));
        if (ready) return launch;
        signal.throwIfAborted();
      } finally {
        if (!ready) this.stop(launch);
      }
    }
  }

  stop(launch?: Launch): void {
    void launch?.stop().then(() => this.live.delete(launch));
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.live].map((launch) => launch.stop()));
  }
}
