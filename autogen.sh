#!/bin/sh
# Makes ./configure in a git checkout.
set -eu
if ! command -v autoreconf >/dev/null || ! command -v automake >/dev/null || ! command -v pkg-config >/dev/null; then
	echo "autogen.sh: autoconf, automake and pkg-config are needed; scripts/install-deps installs them" >&2
	exit 1
fi
cd "$(dirname "$0")"
exec autoreconf --install
