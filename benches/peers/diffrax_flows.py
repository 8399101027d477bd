"""Times diffrax on the replicator, in scores, compiled beforehand. Prints one JSON object.

    python diffrax_flows.py STARTS.json
"""
import json
import os
import statistics
import sys
import time

# One thread, like the other side.
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

import jax

jax.config.update("jax_enable_x64", True)
import diffrax
import jax.numpy as jnp


def replicator(matrix, solver, end: float, tolerance: float):
    term = diffrax.ODETerm(lambda _time, scores, _args: matrix @ jax.nn.softmax(scores))
    control = diffrax.PIDController(rtol=tolerance, atol=tolerance)

    def run(start):
        solution = diffrax.diffeqsolve(
            term, solver, 0, end, None, jnp.log(start), stepsize_controller=control, max_steps=None
        )
        return jax.nn.softmax(solution.ys[0])

    return run


def seconds(function, argument) -> float:
    jax.block_until_ready(function(argument))
    times = []
    for _ in range(15):
        start = time.perf_counter()
        jax.block_until_ready(function(argument))
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def cycle() -> float:
    """The time at the loosest tolerance, in steps of √10, that keeps the product to 1e-10 of itself."""
    matrix, start = jnp.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]]), jnp.array([0.5, 0.3, 0.2])
    for exponent in range(16, 30):
        run = jax.jit(replicator(matrix, diffrax.Dopri8(), 1000, 10 ** (-exponent / 2)))
        if abs(jnp.prod(run(start)) / 0.03 - 1) <= 1e-10:
            return seconds(run, start)
    raise RuntimeError("no tolerance is tight enough")


def ensemble(starts) -> float:
    """The time of the fastest of its solvers."""
    matrix = jnp.diag(jnp.array([1.0, 2, 3]))
    solvers = diffrax.Dopri5(), diffrax.Tsit5(), diffrax.Dopri8()
    return min(seconds(jax.jit(jax.vmap(replicator(matrix, solver, 100, 1e-6))), starts) for solver in solvers)


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        print(json.dumps({"cycle": cycle(), "ensemble": ensemble(jnp.array(json.load(file)))}))
