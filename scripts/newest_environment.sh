#!/usr/bin/env bash
# Make the folder $1 an environment of the newest Python that has builds of all the libraries, and
# install their newest releases. micromamba fetches that Python; without it, an installed one serves.
set -euo pipefail
folder=$(realpath -m "${1:?Give the folder of the environment.}")
cd "$(dirname "$0")/.."
if [ -e "$folder" ] && [ ! -e "$folder/pyvenv.cfg" ] && [ ! -d "$folder/conda-meta" ]; then
  echo "$folder exists and is not an environment. Remove it, or give another folder." >&2
  exit 1
fi

install_and_finish() {
  "$folder/bin/python" -m pip install --quiet --no-compile --only-binary :all: \
    -e . hypothesis polars pytest pytest-xdist || return 0
  "$folder/bin/python" -c 'import sys, sklearn; print("Python", sys.version.split()[0], "with scikit-learn", sklearn.__version__)'
  exit
}

installed_pythons() {  # the newest first
  for python in $(compgen -c python3 | grep -Ex 'python3(\.[0-9]+)?' | sort -u) \
    "$(pyenv root 2>/dev/null)"/versions/3.*/bin/python; do
    "$python" -c 'import sys; assert sys.version_info >= (3, 11); print(sys.version_info.minor, sys.executable)' 2>/dev/null || true
  done | sort -rnu | cut -d ' ' -f 2-
}

rm -rf "$folder"
if command -v micromamba >/dev/null && micromamba create -q -y -p "$folder" -c conda-forge python pip; then
  install_and_finish
fi
mapfile -t pythons < <(installed_pythons)
for python in "${pythons[@]}"; do
  echo "Trying $python."
  if "$python" -m venv --clear "$folder"; then
    install_and_finish
  fi
done
echo "The libraries could not be installed under any Python from 3.11 on." >&2
exit 1
