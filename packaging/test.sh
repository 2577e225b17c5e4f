#!/usr/bin/env bash
# Under Wine: runs the tests with the bundled Python, then installs, uses, upgrades and removes the setup program.
source "$(dirname "$0")/common.sh"
packaging/prepare-wine.sh
debian_packages xvfb xauth xdotool
[ -n "${OWN_DISPLAY:-}" ] || OWN_DISPLAY=1 exec xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" "$0" "$@"
wine=$PWD/packaging/wine.sh

run_tests() {
    rm -rf "$build/tested"
    cp -al "$tree/runtime" "$build/tested"
    windows_wheels "$build/tested/Lib/site-packages" --requirements pyproject.toml --extra dev
    WINE_SECONDS=2400 "$wine" "$build/tested/python.exe" -m pytest -n 2 -q -p no:cacheprovider "$@" </dev/null | cat
}

check() { # DESCRIPTION COMMAND…
    "${@:2}" || { echo "FAILED: $1" >&2; exit 1; }
    echo "ok: $1"
}
says() { "$wine" "${@:2}" </dev/null 2>&1 | grep -aF "$1" >/dev/null; }
quiet() { output=$("$wine" "$@" </dev/null 2>&1) && [ -z "$output" ]; }
lacks() { ! says "$@"; }
soon() { for _ in $(seq 90); do "$@" && return; sleep 1; done; false; }
window_is_open() { xdotool search --name "$1" >/dev/null; }

try_installer() {
    local user=$build/wine/prefix/drive_c/users/$(id -un)
    local home=$user/AppData/Local/Programs/genclf settings=$user/AppData/Local/genclf/settings.ini
    local shortcut="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/genclf.lnk"
    local genclf=$home/bin/genclf.exe work=$build/wine/prefix/drive_c/作业
    rm -rf "$work" "$home"
    mkdir -p "$work" "$(dirname "$settings")"
    cp tests/saved/2/mixture.genclf "$work/混合.genclf"
    cd "$work"

    mkdir -p taken/runtime
    check "it keeps out of someone else's folders" eval '! "$wine" "$setup" /S "/D=C:\\作业\\taken"'
    check "it installs silently" "$wine" "$setup" /S
    check "it is in the Start menu" test -f "$shortcut"
    check "projects open with it" says genclf-window.exe reg query 'HKCU\Software\Classes\genclf.project' /s
    check "the command is on the PATH" says 'genclf\bin' reg query 'HKCU\Environment' /v Path
    check "it has its version" says "$version" "$genclf" --version
    check "it fits" says setosa "$genclf" fit example:iris --statistics -o model.json
    check "it predicts" says virginica "$genclf" predict model.json example:iris
    check "it plots" quiet "$genclf" plot example:iris -o 图.png
    check "the plot is written" test -s 图.png
    check "it writes a Word file" says setosa "$genclf" fit example:iris -o 报告.docx
    check "it writes to NUL" quiet cmd /c 'C:\users\%USERNAME%\AppData\Local\Programs\genclf\bin\genclf.exe list --language zh >NUL'
    check "it fits with no console" "$wine" start /wait /unix "$home/genclf-window.exe" fit example:iris -o 'C:\作业\other.json'
    check "that model is written" test -s other.json

    "$wine" "$home/genclf-window.exe" 混合.genclf &
    check "the window opens a project" soon window_is_open '混合.*genclf'
    check "it is not replaced while it runs" eval '! "$wine" "$setup" /S'
    "$wine" taskkill /f /im genclf-window.exe >/dev/null
    wait

    touch "$home/runtime/Lib/outdated.py" "$home/mine.genclf" "$settings"
    check "it upgrades" "$wine" "$setup" /S
    check "nothing of the old version is left" test ! -e "$home/runtime/Lib/outdated.py"
    check "the upgrade runs" says "$version" "$genclf" --version
    check "it uninstalls" "$wine" "$home/uninstall.exe" /S
    check "the program is gone" soon test ! -e "$shortcut" -a ! -e "$home/runtime"
    check "the PATH is restored" lacks 'genclf\bin' reg query 'HKCU\Environment' /v Path
    check "the user's files and settings stay" test -f "$home/mine.genclf" -a -f "$settings"
}

[ "${1:-}" = installer ] || run_tests "$@"
[ $# != 0 -a "${1:-}" != installer ] || try_installer
