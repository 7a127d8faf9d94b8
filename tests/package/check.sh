#!/usr/bin/env bash
# Builds and runs the consumer outside the tree, by one route.
# Usage: check.sh tarball|subdirectory|fetch|shared SOURCE_DIR BUILD_DIR CMAKE_OPTION...
set -euo pipefail
route=$1 source=$2 build=$3
shift 3
options=("$@")
export OMPI_MCA_ess_singleton_isolated=1 # one process needs no daemon
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/package/consumer" .

consume() {
  cmake -S consumer -B consumer-build "${options[@]}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
  cmake --build consumer-build
  if grep '"command".*consumer/main.cpp' consumer-build/compile_commands.json |
    grep -E -e '-Wall|-Werror|-ffp-contract|-fno-fast-math|-march=x86-64-v3|SKIP_MPICXX'; then
    echo "One of Quadriga's flags leaked into the user's file." >&2
    exit 1
  fi
  ctest --test-dir consumer-build -N | grep 'Total Tests: 0'
  consumer-build/plain | tee plain.txt
  consumer-build/fast_math | diff plain.txt -
}

# One algorithm shows a route as well as four, and builds sooner.
small=-DQUADRIGA_ALGORITHMS=delaunay
case $route in
tarball)
  cpack --config "$build/CPackConfig.cmake" -B packed
  mkdir elsewhere
  tar -xf packed/*.tar.gz -C elsewhere --strip-components=1
  elsewhere/bin/quadriga demo --backend serial
  consume -DROUTE=package -DCMAKE_PREFIX_PATH="$work/elsewhere"
  ;;
subdirectory) consume -DROUTE=subdirectory -DSOURCE="$source" "$small" ;;
fetch)
  mkdir repository
  cp -r "$source"/{CMakeLists.txt,cmake,backends,core,algorithms} repository
  git -C repository init --quiet --initial-branch main
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet -m test
  consume -DROUTE=fetch -DSOURCE="$work/repository" "$small"
  ;;
shared)
  cmake -S "$source" -B shared-build "${options[@]}" "$small" -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_BUILD_TYPE=None -DQUADRIGA_BUILD_TOOLS=OFF -DQUADRIGA_ENABLE_MPI=OFF
  cmake --build shared-build
  cmake --install shared-build --prefix "$work/installed"
  rm -rf shared-build
  mv installed moved
  consume -DROUTE=package -DCMAKE_PREFIX_PATH="$work/moved"
  ;;
esac
