"""Work is ordered on the caller's stream. Each input here is late, behind a kernel that spins."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import HAS_GPU

import quadriga

pytestmark = pytest.mark.skipif(not HAS_GPU, reason="needs a CUDA build")

CAMERA = quadriga.Camera(64, 48, 50, 50, 32, 24)
CYCLES = 10**8


def late_depth_in_torch(depth):
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        points = torch.zeros((1, 3), device="cuda")
        for _ in range(2):  # the second time, nothing allocates, and so nothing waits
            points.zero_()
            torch.cuda._sleep(CYCLES)
            points[:, 2].fill_(depth)
            found = quadriga.render_depth(points, CAMERA).depth.max()
        return float(found)


def late_depth_in_cupy(depth):
    cupy = pytest.importorskip("cupy")
    spin = cupy.ElementwiseKernel(
        "float32 z", "float32 out", f"auto t = clock64(); while (clock64() - t < {CYCLES}); out = z"
    )
    with cupy.cuda.Stream(non_blocking=True):
        points = cupy.zeros((1, 3), "f4")
        for _ in range(2):
            points.fill(0)
            spin(depth, points[:, 2])
            found = quadriga.render_depth(points, CAMERA).depth.max()
        return float(found)


@pytest.mark.parametrize("late_depth", [late_depth_in_torch, late_depth_in_cupy])
def test_each_thread_has_its_stream(late_depth):
    depths = [float(k) for k in range(1, 21)]  # more streams than places are kept
    assert late_depth(7.0) == 7
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(late_depth, depths)) == depths


def test_a_warm_call_does_not_wait():
    torch = pytest.importorskip("torch")
    points = torch.ones((100, 3), device="cuda")
    for _ in range(2):
        torch.cuda._sleep(5 * CYCLES)
        assert quadriga.render_depth(points, CAMERA).depth.is_cuda
    assert not torch.cuda.current_stream().query()


def test_devices_do_not_mix():
    cupy = pytest.importorskip("cupy")
    host, device = np.arange(3), cupy.arange(3)
    with pytest.raises(ValueError, match="channel1: it is on the host"):
        quadriga.find_clusters(device, host)
    with pytest.raises(ValueError, match="channel1: it is on GPU 0"):
        quadriga.find_clusters(host, device)
    with pytest.raises(ValueError, match="points: it is on GPU 0"):
        quadriga.ScanWindow(1, 1).push(cupy.zeros((1, 3)), None)
