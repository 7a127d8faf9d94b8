#!/usr/bin/env bash
# Builds Kokkos and Kokkos Kernels (OpenMP and Serial) from the `trilinos` source package of this
# machine's archive, because the binary package is Serial only.
# Usage: bootstrap-kokkos.sh PREFIX [threads]     (threads: Kokkos alone, with Threads for OpenMP)
set -euo pipefail
# shellcheck source=cmake/private-apt.sh
source "$(dirname "$0")/private-apt.sh"

prefix=$(realpath -m "${1:?usage: bootstrap-kokkos.sh PREFIX [threads]}")
backend=OPENMP
[[ ${2:-} != threads ]] || backend=PTHREAD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo "Building Kokkos into $prefix"
private_apt_init "$work/apt"
# The machine's own lists, with their mirrors and keys, asked for sources instead of binaries.
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
  [[ ! -r $list ]] || sed -E 's/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/I' "$list" \
    >"$(mktemp "$work/apt/sources.d/XXXXXX.${list##*.}")"
done
private_apt update >apt.log 2>&1 || true # an archive without sources need not be the one with ours
private_apt source --download-only trilinos >>apt.log 2>&1 || {
  cat apt.log >&2
  echo "This machine's apt sources have no source package trilinos (Ubuntu's is in universe)." \
    "Install Kokkos yourself, and set Kokkos_ROOT." >&2
  exit 1
}
tar -xf trilinos_*.orig.tar.* --strip-components=2 --wildcards '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'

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
build kokkos -DCMAKE_CXX_STANDARD=17 "-DKokkos_ENABLE_$backend=ON" -DKokkos_ENABLE_SERIAL=ON \
  -DCMAKE_CXX_FLAGS="-include cstdint" # 3.4 counts on other headers for it, which g++ 13 ended
[[ $backend == PTHREAD ]] ||
  build kokkos-kernels -DKokkos_ROOT="$prefix" -DKokkosKernels_ADD_DEFAULT_ETI=OFF
