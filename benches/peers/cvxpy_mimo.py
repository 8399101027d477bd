"""Times cvxpy with SCS on the sum capacity, modelling included. Prints one JSON object.

    python cvxpy_mimo.py GAME.json
"""
import json
import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import cvxpy
import numpy as np


def solve(channels, budget: float) -> float:
    covariances = [cvxpy.Variable((channel.shape[1],) * 2, hermitian=True) for channel in channels]
    total = np.eye(len(channels[0])) + sum(h @ q @ h.conj().T for h, q in zip(channels, covariances))
    limits = [limit for q in covariances for limit in (q >> 0, cvxpy.real(cvxpy.trace(q)) <= budget)]
    problem = cvxpy.Problem(cvxpy.Maximize(cvxpy.log_det(total)), limits)
    return problem.solve(solver="SCS", eps=1e-9, time_limit_secs=20)


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        game = json.load(file)
    solve(np.ones((1, 2, 2)) + 1j, 1)
    start = time.perf_counter()
    result = solve(np.array(game["channels"]) @ [1, 1j], game["budget"])
    print(json.dumps({"seconds": time.perf_counter() - start, "result": result}))
