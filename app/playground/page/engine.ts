import { sourceAt } from "../../dashboard/port-source.ts";
import type { Source } from "../../dashboard/source.ts";
import type { Answers, Job, Reply } from "../engine/jobs.ts";

// A worker from a blob is bound by the page's Content Security Policy, whatever headers the file server sends.
const WORKER = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL("engine.js", import.meta.url))};`], { type: "text/javascript" }),
);

export interface Started<Answer> {
  readonly source: Source;
  /** It never settles for a job that is ended first. */
  readonly reply: Promise<Reply<Answer>>;
  end(): void;
}

/** Does a job in a Web Worker of its own, so that the page can always end it. */
export function startJob<Type extends Job["type"]>(job: Job & { type: Type }): Started<Answers[Type]> {
  const worker = new Worker(WORKER, { type: "module" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(job, [port2]);
  const reply = new Promise<Reply<Answers[Type]>>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) =>
      resolve({ refusal: { message: message ? `The engine failed: ${message}` : "The engine could not be loaded." } });
  });
  return { source: sourceAt(port1), reply, end: () => worker.terminate() };
}
