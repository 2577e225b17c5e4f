"""What each operating system needs before Qt starts, and what to say if it cannot. Nothing here imports Qt."""

from __future__ import annotations

import ctypes
import os
import sys

HEADLESS = "The commands need no window; see: genclf --help"
NO_DISPLAY = f"There is no display to open the window on. Run genclf from a desktop, or connect with ssh -X. {HEADLESS}"
ADVICE = {
    "linux": (
        "Qt needs a system library that is missing ({reason}). Install it with one of:\n"
        "  sudo apt install libxcb-cursor0 libegl1 libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0\n"
        "  sudo dnf install xcb-util-cursor xcb-util-wm xcb-util-keysyms libxkbcommon-x11 mesa-libEGL\n"
    ),
    "darwin": "Qt cannot start ({reason}). It needs macOS 14 or later.\n",
    "win32": (
        "Qt cannot start ({reason}). It needs 64-bit Windows 10, version 1809, or later. If you have that, install "
        "genclf again: an antivirus program may have removed a file.\n\n"
        "无法启动 Qt。它需要 64 位的 Windows 10（1809）或更高版本。如果系统符合要求，请重新安装 genclf："
        "可能有文件被杀毒软件删除了。\n\n"
    ),
}


def cannot_load(reason: object) -> str:
    return ADVICE.get(sys.platform, "Qt cannot start ({reason}).\n").format(reason=reason) + HEADLESS


def cannot_start(reason: str) -> str:
    """For when Qt has loaded, but its platform fails."""
    if _has_x11():
        return f"{NO_DISPLAY}\nIf there is one: {cannot_load('see above')}"
    return cannot_load(reason)


def obstacle() -> str:
    """On Linux, Qt aborts the process when it cannot start its platform, so this looks first."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    will_use_x11 = platform == "xcb" if platform else not os.environ.get("WAYLAND_DISPLAY")
    if not (_has_x11() and will_use_x11):
        return ""
    if not os.environ.get("DISPLAY"):
        return NO_DISPLAY
    try:
        ctypes.CDLL("libxcb-cursor.so.0")
    except OSError as error:
        return cannot_load(error)
    return ""


def report(message: str) -> None:
    if sys.stderr:
        print(f"genclf: {message}", file=sys.stderr, flush=True)
    elif sys.platform == "win32":  # started by a double click, with no console
        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, message, "genclf", error_icon)


def choose_input_method() -> None:
    """PySide6 has no plug-in for fcitx, but fcitx 5 also answers as IBus's portal, for which it has one."""
    wanted = os.environ.get("QT_IM_MODULE") or os.environ.get("XMODIFIERS", "")
    if _has_x11() and "fcitx" in wanted:
        os.environ.update(QT_IM_MODULE="ibus", IBUS_USE_PORTAL="1")


def _has_x11() -> bool:
    return sys.platform not in ("win32", "darwin")
