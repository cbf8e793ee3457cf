"""DEAP's eaSimple on one population, with a fitness that computes for 2 ms or waits for 10 to 30, through a process pool."""

import json
import multiprocessing
import operator
import random
import sys
import time

from deap import algorithms, base, creator, gp, tools

creator.create("Fitness", base.Fitness, weights=(-1.0,))
creator.create("Individual", gp.PrimitiveTree, fitness=creator.Fitness)
primitives = gp.PrimitiveSet("main", 1)
primitives.addTerminal(1.0)
for function in (operator.add, operator.sub, operator.mul):
    primitives.addPrimitive(function, 2)
job = json.loads(sys.argv[1])


def evaluate(tree):
    if job["waits"]:
        time.sleep(random.uniform(0.01, 0.03))
    else:
        until = time.process_time() + job["seconds"]
        while time.process_time() < until:
            pass
    program = gp.compile(tree, primitives)
    return (abs(program(0.5) - 0.1) + abs(program(2.0) - 7.5),)


if __name__ == "__main__":
    random.seed(1)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", evaluate)
    toolbox.register("select", tools.selTournament, tournsize=10)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.decorate("mate", gp.staticLimit(operator.attrgetter("height"), 16))
    population = [creator.Individual(gp.genHalfAndHalf(primitives, 1, 5)) for _ in range(job["population"])]
    start = time.perf_counter()
    with multiprocessing.Pool(job["processes"]) as pool:
        toolbox.register("map", pool.map)
        _, log = algorithms.eaSimple(population, toolbox, 0.95, 0.0, job["generations"], verbose=False)
    print(json.dumps({"seconds": time.perf_counter() - start, "calls": sum(log.select("nevals"))}))
