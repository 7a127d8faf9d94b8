import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


def sources(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp")]


def configure_with(devices):
    """Configures against a Kokkos that has nothing but its list of backends."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = ["#define KOKKOS_VERSION 40500", *(f"#define KOKKOS_ENABLE_{d}" for d in devices)]
        (folder / "KokkosCore_config.h").write_text("\n".join(lines) + "\n")
        (folder / "KokkosConfig.cmake").write_text(
            "add_library(Kokkos::kokkos INTERFACE IMPORTED)\n"
            f"target_include_directories(Kokkos::kokkos INTERFACE {folder})\n"
        )
        options = [
            f"-DKokkos_DIR={folder}",
            "-DQUADRIGA_BUILD_TOOLS=OFF",
            "-DQUADRIGA_ENABLE_MPI=OFF",
        ]
        command = ["cmake", "-S", ROOT, "-B", folder / "build", "-G", "Ninja", *options]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        return run.returncode, " ".join((run.stdout + run.stderr).split())


class Layers(unittest.TestCase):
    def assert_absent(self, pattern, *folders):
        found = [str(path) for path in sources(*folders) if re.search(pattern, path.read_text())]
        self.assertEqual(found, [])

    def test_only_backends_knows_a_backend(self):
        names = r"__CUDA|KOKKOS_ENABLE|KOKKOS_VERSION|Kokkos::(Cuda|OpenMP|Serial|Threads)|_mm\d*_"
        self.assert_absent(names, "core", "algorithms", "mpi")

    def test_a_stage_does_not_ask_where_it_runs(self):
        self.assert_absent(r"\bis_(gpu|host)\b|DEVICE_PASS|OVERRIDES", "algorithms")

    def test_every_error_of_the_library_has_a_code(self):
        self.assert_absent(r'\bfail\(\s*"', "core", "algorithms", "mpi")

    def test_private_headers_stay_in_their_folder(self):
        for room in [*(ROOT / "algorithms").iterdir(), ROOT / "core", ROOT / "mpi", ROOT / "io"]:
            for path in sources(room):
                for header in re.findall(r'#include "(\.\./.*)"', path.read_text()):
                    with self.subTest(path=path, header=header):
                        self.assertTrue((path.parent / header).resolve().is_relative_to(room))

    def test_configuring_names_the_spaces_that_are_built(self):
        status, output = configure_with(["SERIAL", "HIP"])
        self.assertEqual(status, 0, output)
        self.assertIn("builds for SERIAL", output)
        self.assertIn("no kernels for HIP", output)
        status, output = configure_with(["SYCL"])
        self.assertNotEqual(status, 0)
        self.assertIn("this one has only SYCL", output)
