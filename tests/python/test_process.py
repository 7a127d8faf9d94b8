"""Threads, signals, forks and exits. Each runs in an interpreter of its own, which could abort."""

import subprocess
import sys
import textwrap

import pytest
from conftest import HAS_GPU

PRELUDE = """
import atexit, os, signal, sys, threading
last_words = []
atexit.register(lambda: [print(words()) for words in last_words])
import numpy as np
import quadriga
from quadriga import mrf
{}
rng = np.random.default_rng(0)
mask = put(rng.random((200, 300)) < 0.5)

def run_for_ever(**options):
    model = mrf.GridModel(put(rng.random((100, 100, 4))), mrf.Pairwise())
    mrf.sample(model, sweeps=10**7, **options)
"""
PLACES = {"numpy": "put = np.asarray"} | (
    {"cupy": "from cupy import asarray as put"} if HAS_GPU else {}
)


@pytest.fixture(params=PLACES)
def output_of(request):
    def run(script):
        command = [
            sys.executable,
            "-c",
            PRELUDE.format(PLACES[request.param]) + textwrap.dedent(script),
        ]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run


def test_threads_get_the_same_results_even_if_one_of_them_started_kokkos(output_of):
    script = """
    from concurrent.futures import ThreadPoolExecutor
    unary = put(rng.random((20, 20, 3)))

    def work(_):
        best = mrf.minimize(mrf.GridModel(unary, mrf.Pairwise(weight=0.2)), sweeps=5)
        return quadriga.find_image_clusters(mask).labels.tobytes(), best.energy

    with ThreadPoolExecutor(6) as pool:
        results = set(pool.map(work, range(60)))
    print(results == {work(0)})
    """
    assert output_of(script) == "True"


def test_ctrl_c_stops_a_run_that_has_released_the_gil(output_of):
    script = """
    signal.signal(signal.SIGINT, signal.default_int_handler)
    count = quadriga.label(mask)[1]
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        run_for_ever()
    except KeyboardInterrupt:
        print(quadriga.label(mask)[1] == count)
    """
    assert output_of(script) == "True"


def test_ctrl_c_stops_a_wait_for_another_threads_run(output_of):
    script = """
    signal.signal(signal.SIGINT, signal.default_int_handler)
    running = threading.Event()
    options = {"progress": lambda *_: running.set()}
    threading.Thread(target=run_for_ever, kwargs=options, daemon=True).start()
    running.wait()
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        quadriga.label(mask)
    except KeyboardInterrupt:
        print("stopped")
    """
    assert output_of(script) == "stopped"


def test_results_and_daemon_threads_alive_at_exit(output_of):
    script = """
    import ctypes
    labels, count = quadriga.label(mask)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(quadriga.find_image_clusters(mask)))
    cycle = [quadriga.ScanWindow(2, 9, like=mask)]
    cycle.append(cycle)
    last_words.append(lambda: quadriga.label(mask)[1] == count == int(labels.max()))

    def label_for_ever():
        while True:
            quadriga.label(mask)

    running = threading.Event()
    threading.Thread(target=label_for_ever, daemon=True).start()
    options = {"progress": lambda *_: running.set()}
    threading.Thread(target=run_for_ever, kwargs=options, daemon=True).start()
    running.wait()
    """
    assert output_of(script) == "True"


@pytest.mark.skipif(HAS_GPU, reason="CUDA does not survive a fork")
def test_a_forked_child(output_of):
    script = """
    import multiprocessing, warnings
    warnings.simplefilter("ignore", DeprecationWarning)
    count = quadriga.label(mask)[1]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        print([found for _, found in pool.map(quadriga.label, [mask] * 3)] == [count] * 3)
    """
    assert output_of(script) == "True"


@pytest.mark.skipif(HAS_GPU, reason="CUDA does not survive a fork")
def test_a_child_forked_during_a_call_is_refused(output_of):
    script = """
    import warnings
    warnings.simplefilter("ignore", DeprecationWarning)
    running = threading.Event()
    options = {"progress": lambda *_: running.set()}
    threading.Thread(target=run_for_ever, kwargs=options, daemon=True).start()
    running.wait()
    if os.fork() == 0:
        try:
            quadriga.label(mask)
        except RuntimeError as error:
            print("forked during" in str(error), flush=True)
        os._exit(0)
    os.wait()
    """
    assert output_of(script) == "True"
