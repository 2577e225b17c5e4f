"""user_path.py add|remove FOLDER: changes the user's PATH. The installer's own strings would cut a long one short."""

import sys
import winreg
from contextlib import suppress

assert sys.platform == "win32"

action, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    path, kind = "", winreg.REG_EXPAND_SZ
    with suppress(FileNotFoundError):
        path, kind = winreg.QueryValueEx(key, "Path")
    others = [entry for entry in path.split(";") if entry and entry.lower() != folder.lower()]
    winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, folder] if action == "add" else others))
