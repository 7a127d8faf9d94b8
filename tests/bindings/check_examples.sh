#!/usr/bin/env bash
# Builds the examples in C and Fortran against an installed package that has been moved: through
# CMake and through pkg-config. Usage: check_examples.sh SOURCE_DIR BUILD_DIR LANGUAGE...
set -euo pipefail
source=$1 build=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cmake --install "$build" --prefix "$work/installed" >/dev/null
mv installed moved
PKG_CONFIG_PATH=$(dirname "$(find "$work/moved" -name quadriga.pc)")
export PKG_CONFIG_PATH

for language in "$@"; do
  cp -r "$source/examples/$language" .
  cmake -S "$language" -B "$language/build" -DCMAKE_PREFIX_PATH="$work/moved"
  cmake --build "$language/build"
  "$language/build/tour" | tee expected.txt
  # shellcheck disable=SC2046 # lists of flags
  case $language in
  c) "$CC" -std=c99 -pedantic -Wall -Wextra -Werror c/tour.c $(pkg-config --cflags --libs quadriga) ;;
  fortran) "$FC" fortran/tour.f90 $(pkg-config --cflags --libs quadriga-fortran) ;;
  esac
  LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..:${LD_LIBRARY_PATH:-} ./a.out | diff expected.txt -
done
