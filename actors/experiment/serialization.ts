import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import { type AnyPartFactory, configurationOf } from "../../core/parts/part.ts";
import { contentsOf, isData, isLeaf, isPlain, MAX_NESTING, mapValues } from "../../core/parts/plain-data.ts";
import { VERSION } from "../../core/version.ts";
import type { UserModule } from "./user-module.ts";

export const serializedExperimentSchema = z.object({
  version: z.string(),
  module: z.object({ path: z.string(), digest: z.string(), loadId: z.string().optional() }).optional(),
  experiment: z.unknown(),
});

/**
 * An experiment as plain data, with no code in it. A built-in part is `{ $part, options }`,
 * and code of the user's own is `{ $module }`: its number among the things in their module's default export.
 * Any other part from one of the module's factories is `{ $userPart, options }`.
 */
export type SerializedExperiment = z.output<typeof serializedExperimentSchema>;

/** The built-in parts' factories, by kind. */
export type Catalogue = ReadonlyMap<string, AnyPartFactory>;

/** Everything in a module's export, in an order that depends only on the module's code. */
function inventoryOf(module?: UserModule): unknown[] {
  const found = new Set<unknown>(module && [module.exported]);
  for (const value of found) {
    if (isLeaf(value)) continue;
    for (const inner of contentsOf(value as object) ?? []) if (!isLeaf(inner)) found.add(inner);
  }
  return [...found];
}

/** The factory of that name which the module exports, or which made a part of its default export. */
function factoryIn(module: UserModule | undefined, kind: string): AnyPartFactory | undefined {
  const used = inventoryOf(module).flatMap((value) => {
    const configuration = configurationOf(Object(value));
    return configuration && configuration.given !== undefined ? [configuration.factory] : [];
  });
  const exported = Object.values(module?.namedExports ?? {}).filter((value) => typeof value === "function");
  const [factory, other] = new Set([...used, ...(exported as AnyPartFactory[])].filter((own) => own.kind === kind));
  if (other !== undefined) throw new InputError(`${module?.path} has two parts named "${kind}"`);
  return factory;
}

export function serialize(experiment: object, module?: UserModule): SerializedExperiment {
  const numbers = new Map(inventoryOf(module).map((value, number) => [value, number]));
  let usesModule = false;

  function describe(value: unknown, path: readonly string[]): unknown {
    if (isLeaf(value)) return value;
    const part = value as object;
    if (numbers.has(part) && !isData(part)) {
      usesModule = true;
      return { $module: numbers.get(part) };
    }
    const configuration = configurationOf(part);
    if (configuration?.given !== undefined) {
      // By name, since a script that imports the module has other copies of its factories than the loader.
      const { kind, factory, given } = configuration;
      if (factoryIn(module, kind)?.description !== factory.description) {
        throw new InputError(
          `${path.join(".")} is your own part "${kind}", which threads, workers and checkpoints can build only from ` +
            "the experiment's module: export its factory there, and load it with `skerry run` or `loadExperiment`",
        );
      }
      usesModule = true;
      return { $userPart: kind, options: describe(given, path) };
    }
    if (configuration) return { $part: configuration.kind, options: describe(configuration.options, path) };
    if (isPlain(part) && path.length < MAX_NESTING)
      return mapValues(part, (inner, key) => describe(inner, [...path, key]));
    throw new InputError(
      `${path.join(".")} is code of your own, and code never travels to threads, workers or checkpoints. ` +
        "Put the experiment in a module that says `export default defineExperiment({ … })`, then use " +
        '`skerry run experiment.ts` or `evolve({ ...(await loadExperiment("experiment.ts")), threads: 2 })`',
    );
  }

  const described = describe(experiment, []);
  return {
    version: VERSION,
    module: usesModule && module ? { path: module.path, digest: module.digest, loadId: module.loadId } : undefined,
    experiment: described,
  };
}

/** Builds only catalogued parts and things that `module` exports, so the serialized experiment may come from anywhere. */
export function deserialize<Value>(serialized: SerializedExperiment, catalogue: Catalogue, module?: UserModule): Value {
  const inventory = inventoryOf(module);

  function build(value: unknown, nesting: number): unknown {
    if (isLeaf(value)) return value;
    if (nesting > 2 * MAX_NESTING) throw new InputError("the experiment is nested too deeply");
    const node = value as { $module?: unknown; $part?: unknown; $userPart?: unknown; options?: unknown };
    if (typeof node.$module === "number") return inventory[node.$module] ?? missing("a part of its module");
    const kind = node.$part ?? node.$userPart;
    if (typeof kind !== "string") return mapValues(node, (inner) => build(inner, nesting + 1));
    const create = (node.$part ? catalogue.get(kind) : factoryIn(module, kind)) ?? missing(`the part "${kind}"`);
    return create(build(node.options, nesting + 1) as never);
  }

  // `planOf` checks it like any other experiment.
  return build(serialized.experiment, 0) as Value;
}

function missing(what: string): never {
  throw new InputError(`the experiment needs ${what}, which is not here`);
}
