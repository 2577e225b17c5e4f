#!/usr/bin/env bash
# Builds the Windows setup program and the portable zip, on Debian and without Wine.
source "$(dirname "$0")/common.sh"
python_version=3.13

debian_packages nsis gcc-mingw-w64-x86-64-win32 librsvg2-bin icoutils netpbm zip
[ -d "$build/tools" ] || conda_packages "$build/tools" linux-64 python=$python_version uv
python=$build/tools/bin/python

rm -rf "$tree"
mkdir -p "$tree/bin" dist
conda_packages "$tree/runtime" win-64 python=$python_version
rm -rf "$tree/runtime/Lib/site-packages" "$tree/runtime/lib"
windows_wheels "$tree/runtime/Lib/site-packages" --reinstall-package genclf .
"$python" packaging/trim.py "$tree"
cp packaging/user_path.py "$tree/runtime"
"$python" -m compileall -qq -j 0 --invalidation-mode unchecked-hash -s "$tree" "$tree/runtime/Lib"

for size in 16 24 32 48 64 256; do
    rsvg-convert -w $size -h $size resources/icons/genclf.svg -o "$build/icon-$size.png"
done
icotool --create --output "$build/genclf.ico" "$build"/icon-??.png --raw "$build/icon-256.png"
rsvg-convert --page-width 328 --page-height 628 --left 52 --top 90 -w 224 -h 224 -b "#dce8fb" resources/icons/genclf.svg |
    pngtopnm | ppmtobmp -quiet -bpp 24 >"$build/welcome.bmp"
$mingw-windres -I "$build" -DVERSION="$version" -DNUMBERS="${version//./,},0" packaging/launcher.rc "$build/launcher.o"
launcher() { $mingw-gcc -Os -s -municode -DPYTHON="L\"python${python_version/./}.dll\"" packaging/launcher.c "$build/launcher.o" "$@"; }
launcher -mwindows -DRUNTIME='L"runtime"' -o "$tree/genclf-window.exe"
launcher -DRUNTIME='L"..\\runtime"' -o "$tree/bin/genclf.exe"

portable=$PWD/dist/genclf-$version-portable.zip
rm -f "$portable"
(cd "$build" && zip -qr "$portable" genclf) &
makensis -V2 -INPUTCHARSET UTF8 -DVERSION="$version" -DTREE="$tree" -DPICTURES="$build" -DSETUP="$setup" \
    -DKILOBYTES="$(du -sk --apparent-size "$tree" | cut -f1)" packaging/installer.nsi
wait $!

du --si --apparent-size "$setup" "$portable"
[ "$(stat -c %s "$setup")" -le 100000000 ] || { echo "The setup program is over 100 MB." >&2; exit 1; }
