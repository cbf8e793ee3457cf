/** A module of the user's, which lets their own parts be found again on threads, on workers and at a resume. */
export interface UserModule {
  readonly path: string;
  /** Of the module's text and that of every local file it imports, with their names. Where its folder lies plays no part. */
  readonly digest: string;
  /** Differs each time that the module is loaded, since the data and packages that it reads may have changed. */
  readonly loadId: string;
  /** Its default export. */
  readonly exported: unknown;
  /** Where the factories of its own parts are looked for. */
  readonly namedExports?: Readonly<Record<string, unknown>>;
}

/** Enumerable, so that `{ ...experiment, seed: 2 }` still knows its module. */
const MODULE = Symbol.for("skerry.module");

export function withModule<Value extends object>(value: Value, module: UserModule | undefined): Value {
  return { ...value, [MODULE]: module };
}

export function moduleOf(experiment: object): UserModule | undefined {
  return Reflect.get(experiment, MODULE);
}
