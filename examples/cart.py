"""Koza's cart centring. Reads a program a line, and answers with the seconds that it takes to centre the cart from each start."""

import json
import sys

FUNCTIONS = {"+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b, "abs": abs}
STEP, LIMIT = 0.05, 10


def value(tree, state):
    name, *children = tree
    return FUNCTIONS[name](*(value(child, state) for child in children)) if children else state[name]


def seconds_to_centre(tree, x, v):
    for step in range(round(LIMIT / STEP)):
        if x * x + v * v < 0.01:
            return step * STEP
        force = 1 if value(tree, {"x": x, "v": v}) < 0 else -1
        x, v = x + STEP * v, v + STEP * force / 2
    return LIMIT


for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps([seconds_to_centre(request["tree"], *start) for start in request["starts"]]), flush=True)
