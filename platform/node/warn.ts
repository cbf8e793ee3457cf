export function warn(message: string, detail?: string): void {
  process.emitWarning(message, { detail });
}
