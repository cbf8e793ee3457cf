/** What a platform tells of a thread that it has started. */
export interface ThreadListener {
  message(data: unknown): void;
  /** `how` is the rest of a sentence that begins "a worker thread". */
  ended(how: string, cause?: unknown): void;
}

/** A worker thread of Node's, or a Web Worker. */
export interface Thread {
  post(data: unknown, ports: MessagePort[]): void;
  /** Whether it keeps the process from ending. */
  keepAlive(keep: boolean): void;
  terminate(): void;
}

/** A thread's own end of that conversation. */
export type ParentPort = Pick<MessagePort, "onmessage" | "postMessage">;
