"""Fits gplearn for some seconds. Reads the trial as JSON, and prints its predictions for the test rows."""
import json
import sys
import time

import numpy as np
from gplearn.genetic import SymbolicRegressor

trial = json.load(sys.stdin)
inputs, target, test = np.array(trial["inputs"]).T, np.array(trial["target"]), np.array(trial["test"]).T

# gplearn has no linear scaling and draws its constants from [-1, 1], so it is given standardized columns.
center, scale = inputs.mean(axis=0), inputs.std(axis=0)
model = SymbolicRegressor(
    function_set=("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos"),
    metric="mse",
    generations=0,
    warm_start=True,
    n_jobs=trial["cores"],
    random_state=trial["seed"],
)


def one_more_generation():
    model.generations += 1
    model.fit((inputs - center) / scale, (target - target.mean()) / target.std())


# The first generation starts its worker processes, and is not counted.
one_more_generation()
deadline = time.monotonic() + trial["seconds"]
while time.monotonic() < deadline:
    one_more_generation()

predictions = model.predict((test - center) / scale) * target.std() + target.mean()
json.dump({"predictions": np.nan_to_num(predictions).tolist(), "size": model._program.length_}, sys.stdout)
