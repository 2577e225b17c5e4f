#!/usr/bin/env bash
# wine.sh PROGRAM ARGUMENT…: runs a Windows program under the Wine that prepare-wine.sh has unpacked.
# That Wine is Debian 13's, so it gets that system's /usr, in a mount namespace of its own.
root=$(realpath "$(dirname "$0")/../build/windows/wine")
export WINEPREFIX=$root/prefix WINESERVER=/usr/lib/wine/wineserver64 WINEDEBUG=${WINEDEBUG:--all} LOCPATH=$root/locales
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase,mscms=n,b"
unset PYTHONDONTWRITEBYTECODE PYTHONPATH LANGUAGE
exec timeout "${WINE_SECONDS:-300}" env LC_ALL="${WINE_LOCALE:-en_US.UTF-8}" \
    unshare --mount $([ "$(id -u)" = 0 ] || echo --map-root-user) sh -ec '
    mount --bind /usr/share/fonts "$0/usr/share/fonts"
    mount --rbind "$0/usr" /usr
    exec /usr/lib/wine/wine64 "$@"' "$root" "$@"
