import { execFileSync, spawnSync } from "node:child_process";

export const hasPython = spawnSync("python3", ["--version"]).status === 0;

const PYTHON_HOST = `
import json, math, sys

def answer(predict, row):
    try:
        value = predict(row)
        return value if math.isfinite(value) else None
    except (ArithmeticError, ValueError):
        return None

answers = []
for source, rows in json.loads(sys.stdin.buffer.read()):
    module = {}
    exec(compile(source.encode(), "model.py", "exec"), module)
    answers.append([answer(module["predict"], row) for row in rows])
print(json.dumps(answers))
`;

/** Takes pairs of an exported module and its rows. A row without a value gives null. */
export const predictInPython = (jobs) =>
  JSON.parse(execFileSync("python3", ["-c", PYTHON_HOST], { input: JSON.stringify(jobs), encoding: "utf8" }));

export const predictInJavaScript = (module, rows) =>
  rows.map(new Function(`"use strict";\n${module.replace(/^export /m, "")}return predict;`)());
