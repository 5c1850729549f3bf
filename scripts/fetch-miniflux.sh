#!/bin/sh
# Unpack Debian 13's Miniflux into the folder $1, from this system's own mirror. Nothing is installed.
set -eu

mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial"
keys=/usr/share/keyrings/debian-archive-keyring.gpg
echo "deb [signed-by=$keys] $mirror trixie main" > "$work/sources.list"

trixie() {
    apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=- \
        -o Dir::State::lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}

trixie update
(cd "$work" && trixie download miniflux && dpkg -x miniflux_*.deb files)
cp "$work/files/usr/bin/miniflux" "$1"
