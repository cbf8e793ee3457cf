// Everything that reads input. Each entry gives, for a scratch folder, an arbitrary of inputs and a function that reads
// one and uses what it gets. That function may throw an `InputError`, and nothing else.
import { appReaders } from "./app-readers.ts";
import { fileReaders } from "./file-readers.ts";
import { textReaders } from "./text-readers.ts";

export const READERS = { ...textReaders, ...fileReaders, ...appReaders };
