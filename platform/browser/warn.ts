export function warn(message: string, detail = ""): void {
  console.warn(message, detail);
}
