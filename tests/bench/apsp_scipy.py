#!/usr/bin/env python3
"""Times SciPy's floyd_warshall and warpwalk's CPU kernels on one directed graph.

    apsp_scipy.py build/warpwalk GRAPH

GRAPH has a line "n m" and then m lines "from to weight", with ids from 1 and positive weights.
"""
import json
import os
import subprocess
import sys
import time

import numpy
import scipy
from scipy.sparse.csgraph import floyd_warshall


def run_scipy(path: str) -> tuple[float, int]:
    with open(path, encoding="ascii") as file:
        n = int(file.readline().split()[0])
        tails, heads, weights = numpy.loadtxt(file, dtype=int, unpack=True)
    matrix = numpy.zeros((n, n))
    matrix[tails - 1, heads - 1] = weights
    start = time.perf_counter()
    distances = floyd_warshall(matrix)
    return time.perf_counter() - start, int(distances[numpy.isfinite(distances)].sum())


def run_warpwalk(program: str, path: str, threads: int) -> tuple[float, int]:
    command = [program, "apsp", path, "--directed", "--device", "cpu", "--json", "-o", os.devnull]
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    line = json.loads(subprocess.check_output(command, env=environment))
    return line["seconds"]["compute"], line["distance_sum"]


def main(program: str, path: str) -> None:
    peer, expected = run_scipy(path)
    print(f"SciPy {scipy.__version__}: {peer:.3f} s", flush=True)
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        seconds, total = run_warpwalk(program, path, threads)
        if total != expected:
            sys.exit(f"the distances add up to {total}, and SciPy's to {expected}")
        print(f"threads {threads}: {seconds:.3f} s, {peer / seconds:.1f} times as fast", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
