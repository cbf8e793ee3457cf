import type { KeyEntry } from "../dom.ts";
import type { Theme } from "../theme.ts";

/** A canvas to draw a portrait on. */
export interface Surface {
  readonly context: CanvasRenderingContext2D;
  readonly width: number;
  readonly height: number;
  readonly theme: Theme;
}

export interface Drawn {
  readonly key: readonly KeyEntry[];
  /** What lies at a point of the canvas. */
  describe?(x: number, y: number): string;
}
