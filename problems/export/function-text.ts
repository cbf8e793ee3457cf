import { parse } from "acorn";
import { analyze } from "eslint-scope";
import type { Callback } from "../custom/language.ts";

/** What every JavaScript engine has, and means the same by. */
const STANDARD = new Set(
  `undefined NaN Infinity Math Number String Boolean BigInt Symbol Array Object JSON Map Set WeakMap WeakSet RegExp Date
  Reflect Error TypeError RangeError isNaN isFinite parseInt parseFloat ArrayBuffer DataView Float32Array Float64Array
  Int8Array Int16Array Int32Array Uint8Array Uint16Array Uint32Array`.split(/\s+/),
);

/** A function as an expression, with the standard names that it uses, or else why its text is not all of it. */
export type FunctionText = { readonly text: string; readonly standard: readonly string[] } | { readonly why: string };

/** Such as `Math.abs`, whose text says only that it is native. */
function standardName(apply: Callback): string | undefined {
  for (const name of STANDARD) {
    const holder = Reflect.get(globalThis, name);
    if (holder === apply) return name;
    if (Object.getOwnPropertyDescriptor(holder ?? {}, apply.name)?.value === apply) return `${name}.${apply.name}`;
  }
  return undefined;
}

/** The names that an expression takes from around it. Undefined if it is no expression of a module. */
function outerNames(expression: string): string[] | undefined {
  const names = new Set<string>();
  try {
    const tree = parse(`(${expression})`, {
      ecmaVersion: "latest",
      sourceType: "module",
      ranges: true,
      onToken({ type: { keyword } }) {
        if (keyword === "this" || keyword === "super" || keyword === "import") names.add(keyword);
      },
    });
    const scopes = analyze(tree as Parameters<typeof analyze>[0], { ecmaVersion: 2024, sourceType: "module" });
    for (const { identifier } of scopes.globalScope?.through ?? []) names.add(identifier.name);
    return [...names];
  } catch {
    return undefined;
  }
}

export function functionText(apply: Callback): FunctionText {
  const native = standardName(apply);
  if (native) return { text: native, standard: [] };
  if (Object.keys(apply).length > 0) return { why: "has properties of its own" };
  const own = Function.prototype.toString.call(apply);
  // A method is an expression only inside an object.
  for (const text of [own, `Object.values({ ${own} })[0]`]) {
    const names = outerNames(text);
    if (!names) continue;
    const outer = names.filter((name) => !STANDARD.has(name));
    return outer.length > 0 ? { why: `uses ${outer.join(", ")} from around it` } : { text, standard: names };
  }
  return { why: "has no text that stands alone" };
}
