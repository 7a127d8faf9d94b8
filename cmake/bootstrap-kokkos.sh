#!/usr/bin/env bash
# Builds Kokkos and Kokkos Kernels 3.4.01 (OpenMP and Serial) from Debian 12's `trilinos` source
# package, because the binary package is Serial only. Usage: bootstrap-kokkos.sh PREFIX
set -euo pipefail
# shellcheck source=cmake/private-apt.sh
source "$(dirname "$0")/private-apt.sh"

prefix=$(realpath -m "${1:?usage: bootstrap-kokkos.sh PREFIX}")
tarball_sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo "Building Kokkos and Kokkos Kernels 3.4.01 into $prefix"
private_apt_init "$work/apt" deb-src bookworm
private_apt source --download-only trilinos >/dev/null
tarball=$(echo trilinos_*.orig.tar.*)
echo "$tarball_sha256  $tarball" | sha256sum --check --quiet
tar -xf "$tarball" --strip-components=2 --wildcards '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'

build() {
  local package=$1
  shift
  if ! {
    cmake -S "$package" -B "$package-build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX="$prefix" "$@" &&
      cmake --build "$package-build" --target install
  } >"$package.log" 2>&1; then
    cat "$package.log" >&2
    rm -rf "$prefix/lib/cmake/Kokkos" # or the next run would take half an install for a whole one
    exit 1
  fi
}
build kokkos -DCMAKE_CXX_STANDARD=17 -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON
build kokkos-kernels -DKokkos_ROOT="$prefix" -DKokkosKernels_ADD_DEFAULT_ETI=OFF
