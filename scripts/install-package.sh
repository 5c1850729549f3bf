#!/bin/sh
# Install Debian packages, saying so first. On other systems, name the command and stop.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "Missing: $*. Install it, then run make again. For example:" >&2
    echo "  macOS:  brew install $*" >&2
    echo "  Fedora: sudo dnf install $(echo "$*" | sed 's/postgresql/postgresql-server postgresql-contrib/')" >&2
    echo "  Arch:   sudo pacman -S $*" >&2
    exit 1
fi

sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Missing: $*. Installing from the system's packages: ${sudo:+$sudo }apt-get install $*"
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
