#!/usr/bin/env bash
# How long a user's file takes to compile, against one that only includes Kokkos.
# Usage: bench/compile_time.sh KOKKOS_PREFIX (a Kokkos without CUDA)
set -euo pipefail
kokkos=$(realpath "${1:?usage: compile_time.sh KOKKOS_PREFIX}")
cd "$(dirname "$0")/.."
flags=(-O2 -std=c++20 -fopenmp -isystem "$kokkos/include" -c -o /dev/null)
for folder in backends core algorithms/*/; do flags+=("-I$folder/include"); done

# The least processor time of three.
seconds() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do { time "${CXX:-g++}" "${flags[@]}" "$@"; } 2>&1; done |
    awk '{ print $1 + $2 }' | sort -n | head -1
}

base=$(seconds -x c++ -include Kokkos_Core.hpp /dev/null)
echo "Kokkos alone: $base s"
for algorithm in delaunay clustering depth mrf; do
  own=$(seconds -x c++ -include "quadriga/$algorithm.hpp" /dev/null)
  awk "BEGIN { printf \"quadriga/$algorithm.hpp: %.2fx\n\", $own / $base }"
done
own=$(seconds examples/delaunay/triangulate.cpp)
awk "BEGIN { printf \"examples/delaunay/triangulate.cpp: %.2fx\n\", $own / $base }"
