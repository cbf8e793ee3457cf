// A whole run on one thread, its supervisor too, so that nothing passes between threads but the record.
import { firstValueFrom, merge, Observable, Subscription } from "rxjs";
import type { Experiment } from "../actors/experiment/experiment.ts";
import { inProcess } from "../actors/transport/in-process.ts";
import { messageOf } from "../core/input-error.ts";
import { evolveOn } from "../platform/evolve.ts";
import type { AcquiredThread } from "../platform/threads/thread-pool.ts";
import { type RunRecord, record } from "./saved/run-record.ts";

type News = { readonly notice: string } | { readonly failure: string } | { readonly record?: RunRecord };

/** The thread's side. Unsubscribing aborts the run. */
export function sendRecord(experiment: Experiment, port: MessagePort): Subscription {
  const stop = new AbortController();
  const send = (news: News): void => port.postMessage(news);
  const made = async (): Promise<RunRecord | undefined> =>
    record(evolveOn(inProcess, experiment, stop.signal), (notice) => send({ notice }));
  made().then(
    (record) => send({ record }),
    (error) => send({ failure: messageOf(error) }),
  );
  return new Subscription(() => stop.abort());
}

/** The study's side, which gives the thread back. An aborted run gives nothing. */
export async function receiveRecord(
  thread: AcquiredThread,
  port: MessagePort,
  notify: (message: string) => void,
  signal: AbortSignal,
): Promise<RunRecord | undefined> {
  const outcome = new Observable<RunRecord | undefined>((reader) => {
    const abort = (): void => reader.next(undefined);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    port.onmessage = ({ data: news }: MessageEvent<News>) => {
      if ("notice" in news) notify(news.notice);
      else if ("failure" in news) reader.error(new Error(news.failure));
      else reader.next(news.record);
    };
    return () => signal.removeEventListener("abort", abort);
  });
  try {
    return await firstValueFrom(merge(outcome, thread.death));
  } finally {
    port.close();
    await thread.release();
  }
}
