#!/usr/bin/env bash
# Installs a wheel of the last commit, and then the commit by its git URL, each into a fresh
# environment outside the checkout, and runs the four algorithms there.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
url=git+file://$source@$(git -C "$source" rev-parse HEAD)

check() {
  rm -rf fresh
  python3 -m venv fresh
  fresh/bin/pip install --quiet --no-cache-dir "$1"
  [[ $(fresh/bin/pip freeze | grep -o '^[a-z]*' | xargs) == "numpy quadriga" ]]
  ls fresh/lib/*/site-packages/quadriga/{py.typed,_native.pyi}
  env -u PYTHONPATH fresh/bin/python - <<'PYTHON'
import quadriga
from quadriga import mrf

assert len(quadriga.triangulate([(0, 0), (2, 0), (0, 2), (3, 3)]).triangles) == 2
assert quadriga.label([[1, 0, 1]])[1] == 2
assert quadriga.render_depth([(0, 0, 5)], quadriga.Camera(3, 3, 1, 1, 1, 1)).depth[1, 1] == 5
assert mrf.minimize(mrf.GridModel([[(0, 9), (2, 1)]], mrf.Pairwise(weight=3))).energy == 2
PYTHON
}

python3 -m venv builder
git clone --quiet "$source" clone
builder/bin/pip wheel --quiet --no-deps ./clone
check ./quadriga-*.whl
[[ ! -d clone/.deps/kokkos ]] || export Kokkos_ROOT=$work/clone/.deps/kokkos # built once is enough
check "$url"
