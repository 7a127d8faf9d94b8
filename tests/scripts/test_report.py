import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

REPORT = Path(__file__).parents[2] / "bench" / "report.py"
CONTEXT = {"cpu": "A CPU", "gpu": "none", "threads": "2", "kokkos": "5", "compiler": "GNU"}


class Report(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_file(self, name, serial_ms, peer_check):
        rows = [
            {"name": "machine/copy/9/serial", "real_time": 1, "bytes_per_second": 8e9},
            {"name": "a/b/9/serial", "real_time": serial_ms, "check": 7, "bytes_per_second": 2e9},
            {"name": "a/b/9/slow", "real_time": 50},
            {"name": "a/b/9/fast", "real_time": 10, "check": peer_check},
        ]
        path = self.folder / name
        path.write_text(json.dumps({"context": CONTEXT, "benchmarks": rows}))
        return path

    def report(self, *arguments):
        return subprocess.run([sys.executable, REPORT, *arguments], capture_output=True, text=True)

    def test_a_loss_to_the_fastest_peer_is_shown(self):
        page = self.folder / "page.md"
        self.assertEqual(self.report("write", self.run_file("r", 20, 7), "-o", page).stderr, "")
        self.assertIn("| 20, **0.5x**, 25% |", page.read_text())
        self.assertIn("| a/b | 9 | serial | fast | 0.50x |", page.read_text())
        self.assertTrue((self.folder / "plots" / "ratio.png").exists())

    def test_disagreeing_results_are_refused(self):
        result = self.report("write", self.run_file("r", 20, 8), "-o", self.folder / "page.md")
        self.assertIn("disagree on a/b/9", result.stderr)
        self.assertFalse((self.folder / "page.md").exists())

    def test_scaling_rows_reach_their_tables(self):
        common = {"case": "a/b", "ranks": 2, "alone_ms": 30, "bytes_sent": 5000, "peak_mb": 17}
        rows = [
            {**common, "transfers": "host", "fixed_size": False, "together_ms": 40},
            {**common, "transfers": "host", "fixed_size": True, "together_ms": 0},
            {**common, "transfers": "staged", "fixed_size": False, "together_ms": 90},
            {**common, "transfers": "gpu_aware", "fixed_size": False, "together_ms": 60},
        ]
        scaling, page = self.folder / "scaling.json", self.folder / "page.md"
        scaling.write_text(json.dumps({"scaling": rows}))
        self.report("write", self.run_file("r", 20, 7), scaling, "-o", page)
        for line in ("| a/b | **75%**, 5 kB |", "| a/b | 17 |", "| a/b | 30 | 90 | 60 |"):
            self.assertIn(line, page.read_text())

    def test_two_runs_are_compared(self):
        result = self.report("compare", self.run_file("old", 20, 7), self.run_file("new", 5, 8))
        self.assertIn("| a/b/9/serial | 20 | 5 | 4.00x | same |", result.stdout)
        self.assertIn("DIFFERS", result.stdout)
