# shellcheck shell=bash
# The Debian packages that each job needs, and how missing ones get installed.
# shellcheck disable=SC2034 # the lists are read by the scripts that source this

tool_packages=(g++ cmake ninja-build pkg-config libcli11-dev zlib1g-dev libpng-dev libjpeg-dev
  nlohmann-json3-dev libyaml-cpp-dev libhdf5-dev liblzf-dev)
test_packages=(catch2 libgmp-dev libopenmpi-dev openmpi-bin libopencv-calib3d-dev git)
bench_packages=(libbenchmark-dev libcgal-dev libmaxflow-dev libopencv-imgproc-dev python3-matplotlib)

# need PACKAGE...: elsewhere than on Debian and its kin, CMake will say what it cannot find.
need() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing Debian packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq || echo "Some package lists could not be updated." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
