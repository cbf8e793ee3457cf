import type { Message } from "../../../actors/protocol.ts";

/** Works out, from the messages that pass a host in either direction, which of them someone may be waiting for. */
export class Urgency {
  /** The latest generation that any host is known to have made. */
  reported = 0;
  /** The generation after which the actors pause, and the one that ends the run. */
  private through = 0;
  private last = Number.POSITIVE_INFINITY;
  private briefs = false;

  note(message: Message): void {
    if (message.type === "advance") this.through = Math.max(this.through, message.through);
    else if (message.type === "reports") this.reported = Math.max(this.reported, message.generation);
    else if (message.type === "brief") {
      this.briefs = true;
      if (message.last) this.last = message.generation;
    }
  }

  /** Whether a later message will take it along, as each generation's briefing does the leave to go on. */
  isCarried({ type }: Message): boolean {
    return type === "advance" && this.briefs;
  }

  /** A generation's own messages can wait while the actors have later ones to make. */
  canWait(message: Message): boolean {
    switch (message.type) {
      case "advance":
        return message.through > this.reported + 2;
      case "reports":
      case "brief":
      case "summary":
      case "readings":
        return message.generation < Math.min(this.through, this.last);
      default:
        return message.type === "status";
    }
  }
}
