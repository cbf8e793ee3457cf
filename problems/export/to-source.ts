import { score } from "../../core/evaluation/scorer.ts";
import type { Problem } from "../../core/problem.ts";
import type { Program } from "../../core/program/program.ts";
import { withOperations } from "../custom/define-problem.ts";
import type { Callback, Operation } from "../custom/language.ts";
import type { FunctionText } from "./function-text.ts";
import { literal } from "./literal.ts";
import { ProgramWriter } from "./program-writer.ts";
import { resolved } from "./to-function.ts";

const FIELDS: Partial<Record<Operation["kind"], string>> = {
  function: "functions",
  lazy: "lazy",
  terminal: "terminals",
};

const GIVEN = `function given(primitives, field, name) {
  const meaning = Object.hasOwn(primitives?.[field] ?? {}, name) ? primitives[field][name] : undefined;
  if (typeof (meaning?.compute ?? meaning) === "function") return meaning.compute ?? meaning;
  throw new TypeError(\`createProgram needs \${field}[\${JSON.stringify(name)}]\`);
}`;

/**
 * A program as a JavaScript module that imports nothing. It exports `createProgram(primitives)`, which must be given
 * those primitives that could not be written out, and, if there are none, the function `program` itself.
 */
export async function toSource(problem: Problem, program: Program | string): Promise<string> {
  const [{ operations, sources, preamble }, forest, root] = resolved("toSource", problem, program);
  const writer = new ProgramWriter(operations, forest, root);
  const texts = sources
    ? new Map(writer.used.map(({ symbol }) => [symbol, { text: sources[symbol], standard: [] }]))
    : await checkedTexts(problem, program, operations, writer.used);

  const [needs, written, taken]: string[][] = [[], [], []];
  for (const { symbol, identifier } of writer.used) {
    const { kind, name } = operations[symbol];
    const found = texts.get(symbol) as FunctionText;
    if ("text" in found) {
      written.push(`const ${identifier} = ${found.text};${identifier === `$${name}` ? "" : ` // ${literal(name)}`}`);
    } else {
      needs.push(`//   ${FIELDS[kind]}[${literal(name)}], which ${found.why}`);
      taken.push(`const ${identifier} = given(primitives, "${FIELDS[kind]}", ${literal(name)});`);
    }
  }
  const whole = needs.length === 0;
  const heading = `// A program that Skerry evolved for the problem ${literal(problem.name)}.`;
  const paragraphs = [
    [heading, ...(whole ? [] : ["// createProgram must be given these, listed as for defineProblem:", ...needs])],
    [preamble ?? "", ...written, ...writer.constants],
    [whole ? "" : GIVEN],
    [
      `export function createProgram(${whole ? "" : "primitives"}) {`,
      ...[...taken, ...writer.body].map((line) => `  ${line}`),
      "}",
    ],
    [whole ? "export const program = createProgram();" : ""],
  ];
  return `${paragraphs
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n")}\n`;
}

/** A function's text cannot show that its `Math` is the standard one, so the program is also scored from the texts. */
async function checkedTexts(
  problem: Problem,
  program: Program | string,
  operations: readonly Operation[],
  used: ProgramWriter["used"],
): Promise<Map<number, FunctionText>> {
  const { functionText } = await import("./function-text.ts");
  const texts = new Map(used.map(({ symbol }) => [symbol, functionText(operations[symbol].apply as Callback)]));
  const doubtful = [...texts].flatMap(([symbol, found]) =>
    "text" in found && found.standard.length > 0 ? [{ symbol, ...found }] : [],
  );
  if (doubtful.length === 0) return texts;

  const copies = new Map(
    doubtful.map(({ symbol, text }) => [operations[symbol].apply, new Function(`"use strict"; return ${text};`)()]),
  );
  const copy = withOperations(
    problem,
    operations.map((operation) => ({ ...operation, apply: copies.get(operation.apply) ?? operation.apply })),
  );
  const agrees = async (): Promise<boolean> =>
    copy !== undefined && Object.is(await score(copy, program), await score(problem, program));
  if (await agrees().catch(() => false)) return texts;
  for (const { symbol, standard } of doubtful)
    texts.set(symbol, { why: `may mean something of its own by ${standard.join(", ")}` });
  return texts;
}
