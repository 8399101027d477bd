"""Times one peer on one game, on one thread. Prints its seconds and its result as one JSON object.

    python finite_games.py JOB GAME.json
"""
import json
import os
import statistics
import sys
import time

for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS":
    os.environ[name] = "1"

import numpy as np


def timed(job, repeats: int = 3) -> dict:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return {"seconds": statistics.median(times), "result": float(result)}


def project(point):
    ordered = np.sort(point)[::-1]
    levels = (np.cumsum(ordered) - 1) / np.arange(1, len(point) + 1)
    return np.maximum(point - levels.max(), 0)


def halpern(tables) -> dict:
    """Reflected Halpern PDHG, restarted when its residual falls, to a duality gap of 1e-6. Gives the value."""
    matrix = np.ascontiguousarray(tables[0])

    def solve():
        centred = matrix - matrix.mean()
        rows, columns = centred.shape
        probe = np.random.default_rng(0).normal(size=columns)
        for _ in range(20):
            probe = centred.T @ (centred @ probe)
            square = np.linalg.norm(probe)
            probe /= square
        step = 0.98 / np.sqrt(square)
        point = anchor = np.concatenate([np.full(rows, 1 / rows), np.full(columns, 1 / columns)])
        age, first, last = 0, np.inf, np.inf
        for count in range(1, 10**6):
            x = project(point[:rows] + step * (centred @ point[rows:]))
            y = project(point[rows:] - step * ((2 * x - point[:rows]) @ centred))
            image = np.concatenate([x, y])
            if count % 40 == 0 and (centred @ y).max() - (x @ centred).min() <= 1e-6:
                return x @ matrix @ y
            residual = np.linalg.norm(image - point)
            first = residual if age == 0 else first
            if residual <= 0.2 * first or last < residual <= 0.8 * first or age > 0.36 * count:
                point, anchor, age = image, image, 0
            else:
                age += 1
                point = (age * (2 * image - point) + anchor) / (age + 1)
            last = residual

    return timed(solve)


def highs(methods, **program) -> dict:
    """The fastest of the methods, with and without presolve. Gives the greatest objective."""
    from scipy.optimize import linprog

    def solve(method, presolve):
        return timed(lambda: -linprog(**program, method=method, options={"presolve": presolve}).fun)

    runs = [solve(method, presolve) for method in methods for presolve in (True, False)]
    return min(runs, key=lambda run: run["seconds"])


def interior_point(tables) -> dict:
    rows, columns = tables[0].shape
    return highs(
        ["highs-ipm"],
        c=np.append(np.zeros(rows), -1),
        A_ub=np.hstack([-tables[0].T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[np.append(np.ones(rows), 0)],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )


def correlated(tables) -> dict:
    from scipy import sparse

    gains = []
    for player, table in enumerate(tables):
        for drawn, other in np.argwhere(~np.eye(table.shape[player], dtype=bool)):
            gain = np.zeros(table.shape)
            np.moveaxis(gain, player, 0)[drawn] = table.take(other, player) - table.take(drawn, player)
            gains.append(sparse.csr_array(gain.reshape(1, -1)))
    return highs(
        ["highs-ds", "highs-ipm"],
        c=-sum(tables).ravel(),
        A_ub=sparse.vstack(gains),
        b_ub=np.zeros(len(gains)),
        A_eq=np.ones((1, tables[0].size)),
        b_eq=[1],
    )


def fictitious(tables) -> dict:
    """Gives the first player's payoff at the average profile."""
    from quantecon import game_theory

    play = game_theory.FictitiousPlay(game_theory.NormalFormGame(np.stack(tables, axis=-1)))

    def run(rounds):
        x, y = play.play(actions=(0, 0), num_reps=rounds)
        return x @ tables[0] @ y

    run(10)
    return timed(lambda: run(100_000))


def logit(tables) -> dict:
    """Gives the first player's payoff."""
    import pygambit

    game = pygambit.Game.from_arrays(*tables)
    return timed(lambda: pygambit.nash.logit_solve(game).equilibria[0].payoff(next(iter(game.players)).label), 1)


if __name__ == "__main__":
    with open(sys.argv[2]) as file:
        game = json.load(file)
    tables = [np.reshape(table, game["actions"], order="F") for table in game["tables"]]
    print(json.dumps(globals()[sys.argv[1]](tables)))
