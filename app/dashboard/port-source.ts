import { messageOf } from "../../core/input-error.ts";
import type { Control } from "./controls.ts";
import type { Source, Update } from "./source.ts";

type Request = { readonly type: "listen" } | { readonly type: "send"; readonly id: number; readonly control: Control };
type Reply = Update | { readonly type: "answer"; readonly id: number; readonly refusal?: string };

/** In a Web Worker: makes a source reachable from the other end of a `MessageChannel`. */
export function offerSource(source: Source, port: MessagePort): void {
  const reply = (message: Reply): void => port.postMessage(message);
  let stopListening = (): void => {};
  port.onmessage = ({ data }: MessageEvent<Request>) => {
    if (data.type === "listen") {
      stopListening();
      stopListening = source.listen(reply);
      return;
    }
    source.send(data.control).then(
      () => reply({ type: "answer", id: data.id }),
      (error) => reply({ type: "answer", id: data.id, refusal: messageOf(error) }),
    );
  };
}

/** In the page: the source that is offered at the other end of this port. It serves one mounted dashboard. */
export function sourceAt(port: MessagePort): Source {
  const request = (message: Request): void => port.postMessage(message);
  const unanswered = new Map<number, (refusal?: string) => void>();
  let receive: ((update: Update) => void) | undefined;
  let sent = 0;
  port.onmessage = ({ data }: MessageEvent<Reply>) => {
    if (data.type !== "answer") return receive?.(data);
    unanswered.get(data.id)?.(data.refusal);
    unanswered.delete(data.id);
  };
  return {
    listen(listener) {
      receive = listener;
      request({ type: "listen" });
      return () => {
        receive = undefined;
      };
    },
    send: (control) =>
      new Promise((resolve, reject) => {
        unanswered.set(++sent, (refusal) => (refusal === undefined ? resolve() : reject(new Error(refusal))));
        request({ type: "send", id: sent, control });
      }),
  };
}
