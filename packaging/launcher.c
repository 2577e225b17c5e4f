/* Runs `python -I -m genclf_gui ARGUMENTS` in this process, so that Windows shows genclf's own name and icon.
   RUNTIME is Python's folder, from this program's. PYTHON is the name of its library. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST 32768

int wmain(int count, wchar_t **given) {
    static wchar_t relative[LONGEST + 64], path[LONGEST + 64];
    GetModuleFileNameW(NULL, relative, LONGEST);
    wcscpy(wcsrchr(relative, L'\\') + 1, RUNTIME);
    GetFullPathNameW(relative, LONGEST, path, NULL);
    AddDllDirectory(path); /* the extension modules need the C runtimes that are there */

    wcscat(path, L"\\" PYTHON);
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!python) {
        MessageBoxW(NULL,
                    L"Some of genclf's files are missing. Install it again, or extract the whole zip file.\n\n"
                    L"genclf 缺少部分文件。请重新安装，或解压整个 zip 文件。",
                    L"genclf", MB_ICONERROR);
        return 2;
    }

    wchar_t **arguments = calloc(count + 4, sizeof *arguments);
    arguments[0] = given[0], arguments[1] = L"-I", arguments[2] = L"-m", arguments[3] = L"genclf_gui";
    memcpy(arguments + 4, given + 1, (count - 1) * sizeof *arguments);
    int (*run)(int, wchar_t **) = (void *)GetProcAddress(python, "Py_Main");
    return run(count + 3, arguments);
}
