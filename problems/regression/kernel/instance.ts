import { kernelMemory, PAGE_BYTES } from "../../assemble.ts";
import { writeTables } from "./tables.ts";

/** 128 MiB. The tape and slots of a program of a million nodes, the most allowed, take at most 80 MB. */
const MOST_PAGES = 2048;

export interface Kernel {
  /** Runs the instructions from `tape` to `end` over one tile. All are addresses or lengths in bytes. */
  readonly run: (
    tape: number,
    end: number,
    results: number,
    slots: number,
    slotBytes: number,
    tileBytes: number,
    tolerance: number,
  ) => void;
  readonly words: Int32Array;
  readonly doubles: Float64Array;
}

type CallBack = (out: number, left: number, right: number, bytes: number, flags: number) => void;

/** One thread's memory, and the compiled code that works in it. Another thread can be sent the same code. */
export class KernelInstance {
  interpreter?: WebAssembly.Module;
  readonly loops: WebAssembly.Module[] = [];
  private readonly imports;
  private kernel?: Kernel;

  constructor(callBack: CallBack) {
    const memory = kernelMemory(16, MOST_PAGES);
    writeTables(memory.buffer);
    this.imports = { kernel: { memory, loops: new WebAssembly.Table({ element: "anyfunc", initial: 0 }), callBack } };
  }

  useInterpreter(module: WebAssembly.Module): void {
    this.interpreter = module;
    this.view(new WebAssembly.Instance(module, this.imports).exports.run as Kernel["run"]);
  }

  /** Gives the number by which the interpreter calls it. */
  addLoop(module: WebAssembly.Module): number {
    this.loops.push(module);
    return this.imports.kernel.loops.grow(1, new WebAssembly.Instance(module, this.imports).exports.loop);
  }

  /** With at least so much memory. The views are good until the next call. */
  sized(bytes: number): Kernel {
    const kernel = this.kernel as Kernel;
    if (kernel.words.byteLength >= bytes) return kernel;
    this.imports.kernel.memory.grow(Math.ceil((bytes - kernel.words.byteLength) / PAGE_BYTES));
    return this.view(kernel.run);
  }

  private view(run: Kernel["run"]): Kernel {
    const { buffer } = this.imports.kernel.memory;
    this.kernel = { run, words: new Int32Array(buffer), doubles: new Float64Array(buffer) };
    return this.kernel;
  }
}
