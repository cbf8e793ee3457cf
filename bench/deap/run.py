"""The DEAP side of bench/suites/deap.ts. Reads a job as JSON on standard input, and prints its totals as JSON."""

import json
import operator
import random
import sys
import time

import numpy
from deap import algorithms, base, creator, gp, tools

creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Individual", gp.PrimitiveTree, fitness=creator.Error)


def divide(a, b):
    return a / b if b != 0 else 0.0


def divide_columns(a, b):
    return numpy.where(b != 0, numpy.divide(a, b), 0.0)


# For each problem and style, the binary functions by name.
FUNCTIONS = {
    ("parity5", "plain"): {
        "both": operator.and_,
        "either": operator.or_,
        "nand": lambda a, b: not (a and b),
        "nor": lambda a, b: not (a or b),
    },
    ("parity5", "numpy"): {
        "both": numpy.logical_and,
        "either": numpy.logical_or,
        "nand": lambda a, b: ~(a & b),
        "nor": lambda a, b: ~(a | b),
    },
    ("regression", "plain"): {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": divide},
    ("regression", "numpy"): {"add": numpy.add, "sub": numpy.subtract, "mul": numpy.multiply, "div": divide_columns},
}


def error_function(job):
    """Scores a compiled program: case by case, or in the numpy style on all the cases at once."""
    cases = [(case["inputs"], case["target"]) for case in job["cases"]]
    columns = [numpy.array(column) for column in zip(*(inputs for inputs, _ in cases))]
    targets = numpy.array([target for _, target in cases])
    return {
        ("parity5", "plain"): lambda run: sum(run(*inputs) != target for inputs, target in cases),
        ("parity5", "numpy"): lambda run: numpy.count_nonzero(run(*columns) != targets),
        ("regression", "plain"): lambda run: sum(abs(run(*inputs) - target) for inputs, target in cases),
        ("regression", "numpy"): lambda run: numpy.abs(run(*columns) - targets).sum(),
    }[job["problem"], job["style"]]


def random_subtree(tree):
    wants_function = len(tree) > 1 and random.random() < 0.9
    points = [index for index, node in enumerate(tree) if (node.arity > 0) == wants_function]
    return tree.searchSubtree(random.choice(points))


def crossover(left, right):
    """Koza's, as in Skerry. DEAP 1.3 has it as cxOnePointLeafBiased, but that fails on Python 3.11."""
    in_left, in_right = random_subtree(left), random_subtree(right)
    left[in_left], right[in_right] = right[in_right], left[in_left]
    return left, right


def toolbox_for(job):
    """The burke preset. DEAP counts a lone terminal's depth as 0, where Skerry counts 1."""
    primitives = gp.PrimitiveSet("main", len(job["cases"][0]["inputs"]))
    for name, function in FUNCTIONS[job["problem"], job["style"]].items():
        primitives.addPrimitive(function, 2, name=name)
    error = error_function(job)
    toolbox = base.Toolbox()
    toolbox.register("individual", lambda: creator.Individual(gp.genHalfAndHalf(primitives, 1, 3)))
    toolbox.register("evaluate", lambda tree: (error(gp.compile(tree, primitives)),))
    toolbox.register("select", tools.selTournament, tournsize=7)
    toolbox.register("mate", crossover)
    toolbox.decorate("mate", gp.staticLimit(operator.attrgetter("height"), 9))
    return toolbox


def run(job):
    toolbox = toolbox_for(job)
    sizes = tools.Statistics(len)
    sizes.register("nodes", sum)
    nodes = 0
    start = time.process_time()
    for seed in range(1, job["runs"] + 1):
        random.seed(seed)
        population = [toolbox.individual() for _ in range(job["population"])]
        _, log = algorithms.eaSimple(population, toolbox, 1.0, 0.0, job["generations"], sizes, verbose=False)
        nodes += sum(log.select("nodes"))
    individuals = job["runs"] * job["population"] * (job["generations"] + 1)
    return {"individuals": individuals, "nodes": nodes, "seconds": time.process_time() - start}


numpy.seterr(all="ignore")
print(json.dumps(run(json.load(sys.stdin))))
