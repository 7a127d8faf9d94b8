"""A z-buffer made of PyTorch's scatter_reduce, on the random points of bench/depth.

Usage: python3 bench/peers/depth.py > pytorch.json
"""

import numpy
import torch
from checks import depth_digest
from harness import Counters, Trial, add, main

WIDTH, HEIGHT, FOCAL = 1920, 1080, 1000.0
POINTS = 100_000_000


def make_points() -> torch.Tensor:
    hashes = torch.arange(3 * POINTS, device="cuda")
    for _ in range(3):
        hashes = ((hashes ^ (hashes >> 16)) * 0x45D9F3B) & 0xFFFFFFFF
    across, down, away = (hashes.double() / 2**32).reshape(POINTS, 3).unbind(1)
    z = 1 + 79 * away
    x = (across * WIDTH - 0.5 - WIDTH / 2) / FOCAL * z
    y = (down * HEIGHT - 0.5 - HEIGHT / 2) / FOCAL * z
    return torch.stack([x, y, z], dim=1).float()


def render(points: torch.Tensor) -> torch.Tensor:
    """The camera is at the origin, which spares PyTorch the pose."""
    x, y, z = points.unbind(1)
    u = torch.floor(x / z * FOCAL + (WIDTH / 2 + 0.5)).long()
    v = torch.floor(y / z * FOCAL + (HEIGHT / 2 + 0.5)).long()
    is_seen = (z > 0) & (u >= 0) & (u < WIDTH) & (v >= 0) & (v < HEIGHT)
    spare_pixel = WIDTH * HEIGHT
    pixels = torch.where(is_seen, v * WIDTH + u, spare_pixel)
    image = torch.full((spare_pixel + 1,), torch.inf, dtype=points.dtype, device=points.device)
    image.scatter_reduce_(0, pixels, z, "amin")
    return image[:spare_pixel].nan_to_num(posinf=0).reshape(HEIGHT, WIDTH)


def trial() -> Trial:
    points = make_points()
    image = torch.empty(0)

    def call() -> None:
        nonlocal image
        image = render(points)
        torch.cuda.synchronize()

    def check() -> Counters:
        """In doubles the same code must give our image to the bit, and in floats nearly that."""
        exact = render(points.double()).float()
        return {
            "check": depth_digest(numpy, exact.cpu().numpy()),
            "filled": int(image.count_nonzero()),
            "deviation": int((image != exact).count_nonzero()) / int(exact.count_nonzero()),
            "tolerance": 0.002,
        }

    return Trial(call, check)


if __name__ == "__main__":
    add(f"depth/random/{POINTS}/pytorch", trial)
    main()
