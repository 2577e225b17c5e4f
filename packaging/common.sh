# Shared by the scripts beside it, which run from the checkout's root. All that they make is in build/ and dist/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=$PWD/build/windows
tree=$build/genclf # what is installed
version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' core/version.py)
setup=$PWD/dist/genclf-$version-setup.exe
mingw=x86_64-w64-mingw32
export MAMBA_ROOT_PREFIX=$build/conda SSL_CERT_FILE=${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}

debian_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq || true # one source that is out of reach need not stop the rest
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

conda_packages() { # FOLDER PLATFORM PACKAGE…
    command -v micromamba >/dev/null || debian_packages micromamba ||
        { echo "Put micromamba on the PATH. Debian has it only from version 13." >&2; exit 1; }
    micromamba create --yes --quiet --override-channels --channel conda-forge --no-pyc --always-copy \
        --prefix "$1" --platform "$2" "${@:3}" >/dev/null
}

windows_wheels() { # FOLDER ARGUMENT…
    "$build/tools/bin/uv" pip install --quiet --python "$build/tools/bin/python" --link-mode copy \
        --python-platform x86_64-pc-windows-msvc --target "$@"
}
