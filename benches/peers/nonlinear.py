"""Times SciPy's SLSQP and Ipopt on a list of problems, with exact derivatives. Prints one JSON object.

    python nonlinear.py PROBLEMS.json
"""
import json
import os
import re
import statistics
import sys
import time
import warnings

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
warnings.simplefilter("ignore")

import cyipopt
import numpy as np
import sympy
from scipy.optimize import minimize


class Problem:
    """The functions, compiled beforehand, under the names that cyipopt asks for."""

    def __init__(self, player):
        self.start = np.array(player["start"], dtype=float)
        x = sympy.symbols(player["variables"])
        self.lower, self.upper = np.full(len(x), -np.inf), np.full(len(x), np.inf)
        self.functions, are_equalities = [], []
        for text in player["subject_to"]:
            parts = re.split("(<=|>=|=)", text)
            for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2]):
                function = sympy.sympify(f"({left})-({right})") * (-1 if sign == "<=" else 1)
                if not (sign != "=" and self.take_bound(function, x)):
                    self.functions.append(function)
                    are_equalities.append(sign == "=")
        self.are_equalities = np.array(are_equalities, dtype=bool)
        cost = sympy.sympify(player["minimize"])
        z, weight = sympy.symbols(f"z:{len(self.functions)}"), sympy.Symbol("w")
        hessian = sympy.hessian(weight * cost + sum(a * b for a, b in zip(z, self.functions)), x)

        def compiled(formulas, *more):
            function = sympy.lambdify([x, *more], formulas, "numpy", cse=True)
            return lambda *arguments: np.array(function(*arguments), dtype=float)

        self.objective, self.gradient = sympy.lambdify([x], cost), compiled([cost.diff(v) for v in x])
        self.hessian = compiled([hessian[i, j] for i, j in zip(*np.tril_indices(len(x)))], z, weight)
        self.constraints = compiled(self.functions)
        self.jacobian = compiled([[c.diff(v) for v in x] for c in self.functions])
        self.groups = []
        for kind, is_equality in ("eq", True), ("ineq", False):
            if own := [c for c, flag in zip(self.functions, are_equalities) if flag == is_equality]:
                self.groups.append({"type": kind, "fun": compiled(own), "jac": compiled([[c.diff(v) for v in x] for c in own])})

    def take_bound(self, function, x) -> bool:
        variable, *others = function.free_symbols
        if others or not (slope := function.diff(variable)).is_number:
            return False
        (self.lower if slope > 0 else self.upper)[x.index(variable)] = -function.subs(variable, 0) / slope
        return True

    def slsqp(self):
        options = {"ftol": 1e-10, "maxiter": 1000}
        bounds = list(zip(self.lower, self.upper))
        return minimize(self.objective, self.start, method="SLSQP", jac=self.gradient, bounds=bounds, constraints=self.groups, options=options).x

    def ipopt(self):
        count, ceilings = len(self.functions), np.where(self.are_equalities, 0, np.inf)
        solver = cyipopt.Problem(len(self.start), count, self, self.lower, self.upper, np.zeros(count), ceilings)
        for option in ("tol", 1e-10), ("print_level", 0), ("sb", "yes"):
            solver.add_option(*option)
        return solver.solve(self.start)[0]

    def run(self, method) -> list:
        """The median time, and the cost if the point is feasible."""
        times = []
        for _ in range(5):
            start = time.perf_counter()
            point = method(self)
            times.append(time.perf_counter() - start)
        values = self.constraints(point)
        is_feasible = np.all(np.where(self.are_equalities, np.abs(values), -values) <= 1e-6)
        return [statistics.median(times), float(self.objective(point)) if is_feasible else None]


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        problems = [Problem(player) for player in json.load(file)]
    print(json.dumps({name: [each.run(getattr(Problem, name.lower())) for each in problems] for name in ("SLSQP", "Ipopt")}))
