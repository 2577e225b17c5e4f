#!/usr/bin/env bash
# Unpacks Debian 13's Wine into build/, since Debian 12's cannot load SciPy, and gives it what Qt needs of Windows.
source "$(dirname "$0")/common.sh"
root=$build/wine
system32=$root/prefix/drive_c/windows/system32
[ -f "$root/ready" ] && exit
rm -rf "$root"
debian_packages gcc-mingw-w64-x86-64-win32 debian-archive-keyring locales fonts-dejavu-core fonts-wqy-microhei xvfb xauth

mkdir -p "$root"/{apt/{lists,archives}/partial,usr/share/fonts,locales}
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$root/apt/sources.list"
: >"$root/apt/status"
own_apt() {
    apt-get -qq -y -o Dir::Etc::SourceList="$root/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State="$root/apt" -o Dir::State::status="$root/apt/status" -o Dir::Cache="$root/apt" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
own_apt update
own_apt install --download-only --no-install-recommends wine wine64 \
    libxcursor1 libxi6 libxrandr2 libxrender1 libxfixes3 libxcomposite1 libxinerama1
find "$root/apt/archives" -name '*.deb' -print0 | xargs -0 -P 2 -I{} dpkg-deb -x {} "$root"

# What libwine's own installation does: it marks zlib as one of Wine's libraries.
zlib=$root/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
rm -f "$zlib"
cp "$root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$zlib"
printf 'Wine builtin DLL\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0' | dd of="$zlib" bs=1 seek=64 conv=notrunc status=none

for locale in en_US zh_CN; do localedef -i $locale -f UTF-8 "$root/locales/$locale.UTF-8"; done
DISPLAY= packaging/wine.sh wineboot --init
cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf /usr/share/fonts/truetype/wqy/wqy-microhei.ttc "$system32/../Fonts"

# Wine's C runtime lacks complex numbers, so it gets Microsoft's, which Windows has.
conda_packages "$root/conda" win-64 icu ucrt
cp "$root/conda/ucrtbase.dll" "$system32"

# Windows has ICU under plain names. conda-forge's names end in its version, so a library passes the calls on.
icu=$(basename "$root"/conda/Library/bin/icuuc[0-9]*.dll .dll)
cp "$root"/conda/Library/bin/icu{uc,dt}[0-9]*.dll "$system32"
$mingw-objdump -p "$tree/runtime/Lib/site-packages/PySide6/Qt6Core.dll" | grep -oE '\b(ucnv|UCNV)_\w+' | sort -u |
    sed "s/.*/& = $icu.&_${icu#icuuc}/; 1i EXPORTS" >"$root/icuuc.def"
$mingw-gcc -shared -o "$system32/icuuc.dll" "$root/icuuc.def"

# Wine's colour management lacks a function that Qt links to. This one reports that there is no profile.
printf 'long long %s(void) { return 0; }\n' \
    WcsCreateIccProfile OpenColorProfileW GetColorProfileFromHandle CloseColorProfile |
    $mingw-gcc -shared -x c - -o "$system32/mscms.dll"
touch "$root/ready"
