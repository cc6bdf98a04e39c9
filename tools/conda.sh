#!/usr/bin/env bash
# For the tools that install packages from conda-forge, which source this file.

find_conda() {
  command -v micromamba || command -v mamba || command -v conda ||
    { echo "$0 needs micromamba, mamba or conda in PATH" >&2 && return 2; }
}

# install_from_conda PREFIX PACKAGE...
# It does so once. A prefix without the last file is one whose installation was interrupted.
install_from_conda() {
  local prefix=$1 conda
  shift
  [[ ! -e $prefix/.installed ]] || return 0
  conda=$(find_conda)
  echo "Installing $*"
  rm -rf "$prefix"
  "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null
  touch "$prefix/.installed"
}
