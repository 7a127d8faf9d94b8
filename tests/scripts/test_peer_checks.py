import sys
import unittest
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).parents[2] / "bench" / "peers"))
from checks import delaunay_faults, depth_digest, partition_digest

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
RISING, FALLING = [(0, 1, 2), (0, 2, 3)], [(0, 1, 3), (1, 2, 3)]


def is_delaunay(points, triangles):
    return delaunay_faults(numpy, numpy.array(points, dtype=float), numpy.array(triangles)) == 0


class PeerChecks(unittest.TestCase):
    def test_a_tie_may_go_either_way_and_so_may_a_triangle(self):
        for scale in (1, 0.1):
            for triangles in (RISING, FALLING, [(2, 1, 0), (0, 2, 3)]):
                self.assertTrue(is_delaunay(scale * numpy.array(SQUARE), triangles))

    def test_the_last_bit_decides_a_near_tie(self):
        stretched = [(0, 0), (1, 0), (1 + 2**-52, 1), (0, 1)]
        self.assertTrue(is_delaunay(stretched, FALLING))
        self.assertFalse(is_delaunay(stretched, RISING))

    def test_a_mesh_must_use_every_point_and_cover_the_hull_once(self):
        points, fan = [*SQUARE, (0.5, 0.25)], [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)]
        self.assertTrue(is_delaunay(points, fan))
        for triangles in (RISING, fan[1:], fan[::2], [*fan, fan[0]], fan + RISING):
            self.assertFalse(is_delaunay(points, triangles), triangles)

    def test_a_partition_keeps_its_digest_only_if_renumbered(self):
        def digest(*labels):
            return partition_digest(numpy, numpy.array(labels))

        self.assertEqual(digest(1, 0, 2, 2, 1), digest(7, 0, 3, 3, 7))
        self.assertNotEqual(digest(1, 0, 2, 2, 1), digest(1, 0, 2, 1, 2))

    def test_depths_are_digits_in_base_31(self):
        depths = numpy.linspace(0, 80, 100, dtype=numpy.float32)
        expected = 0
        for bits in depths.view(numpy.uint32).tolist():
            expected = (31 * expected + bits) % 2**32
        self.assertEqual(depth_digest(numpy, depths), expected)
