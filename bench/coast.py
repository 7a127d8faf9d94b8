"""Writes the world's shorelines as coast.npy and coast_segments.npy, for the Delaunay benchmarks.

Usage: python3 bench/coast.py /usr/share/gmt-gshhg/binned_GSHHS_f.nc DATA_DIR/delaunay

The source is GSHHG, by Wessel and Smith (LGPL), in Debian's gmt-gshhg-full.
"""

import sys

import h5py
import numpy as np

BINS_PER_ROW = 360  # of one degree, from the north pole and eastwards from Greenwich
STEPS_PER_BIN = 65535


def main(source: str, folder: str) -> None:
    with h5py.File(source) as file:
        segments_per_bin = file["N_segments_in_a_bin"][:]
        first_points = file["Id_of_first_point_in_a_segment"][:]
        east, north = (
            file[f"Relative_{axis}_from_SW_corner_of_bin"][:].view(np.uint16) / STEPS_PER_BIN
            for axis in ("longitude", "latitude")
        )
    bin_of_segment = np.repeat(np.arange(len(segments_per_bin)), segments_per_bin)
    bins = np.repeat(bin_of_segment, np.diff(first_points, append=len(east)))
    row, column = np.divmod(bins, BINS_PER_ROW)
    np.save(f"{folder}/coast.npy", np.stack([column + east, 89 - row + north], axis=1))
    ends = np.setdiff1d(np.arange(len(east), dtype=np.int32), first_points)
    np.save(f"{folder}/coast_segments.npy", np.stack([ends - 1, ends], axis=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
