/** A module of the user's, which lets their own parts be found again on threads, on workers and at a resume. */
export interface UserModule {
  readonly path: string;
  /** Of the module's text and that of every local file it imports. Where they lie plays no part. */
  readonly digest: string;
  /** Its default export. */
  readonly exported: unknown;
}

/** Enumerable, so that `{ ...experiment, seed: 2 }` still knows its module. */
const MODULE = Symbol.for("skerry.module");

export function withModule<Value extends object>(value: Value, module: UserModule | undefined): Value {
  return { ...value, [MODULE]: module };
}

export function moduleOf(experiment: object): UserModule | undefined {
  return Reflect.get(experiment, MODULE);
}
