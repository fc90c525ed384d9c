#!/bin/sh
# Adds bneditor to this user's application menu on Linux: add-to-menu.sh [PROGRAM]
# PROGRAM is by default the bneditor beside this script, or else the one on the PATH.
set -eu
here=$(dirname "$(realpath "$0")")
program=${1:-$(command -v "$here/bneditor" || command -v bneditor || true)}
if [ ! -f "$program" ]; then
    echo "No bneditor program was found. Give its path: $0 PROGRAM" >&2
    exit 1
fi
share=${XDG_DATA_HOME:-$HOME/.local/share}
icon=$here/icon.svg
[ -f "$icon" ] || icon=$here/../resources/icon.svg
install -D -m 644 "$icon" "$share/icons/hicolor/scalable/apps/bneditor.svg"
mkdir -p "$share/applications"
# A desktop entry gives these characters meanings of its own.
quoted=$(realpath "$program" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/bneditor.desktop"
    printf 'Exec="%s" %%f\n' "$quoted"
} >"$share/applications/bneditor.desktop"
echo "Added $share/applications/bneditor.desktop"
