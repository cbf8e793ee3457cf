const tasks: (() => void)[] = [];
let channel: MessageChannel | undefined;
let busy = 0;

/** Runs a task once the page has seen to its events. Unlike a timer, a message is not slowed in a hidden tab. */
export function nextTurn(task: () => void): void {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = runNext;
  }
  tasks.push(task);
  channel.port2.postMessage(undefined);
}

function runNext(): void {
  const start = performance.now();
  tasks.shift()?.();
  busy += performance.now() - start;
}

/** The milliseconds that those tasks have taken. */
export function busyTime(): number {
  return busy;
}
