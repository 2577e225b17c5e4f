; For one user, so it needs no administrator. Settings are in another folder, which it never touches.
Target amd64-unicode
Name genclf
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\genclf"
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 32
ManifestDPIAware true
BrandingText "genclf ${VERSION}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\genclf"
!define KIND "Software\Classes\genclf.project"
!define WINDOW "$INSTDIR\genclf-window.exe"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${PICTURES}/genclf.ico"
!define MUI_UNICON "${PICTURES}/genclf.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURES}/welcome.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Welcome ${LANG_ENGLISH} "This installs genclf ${VERSION}, a workbench for generative classifiers, for you \
    alone. It needs no administrator and no Python.$\n$\nAn older version is replaced. Your projects and settings stay."
LangString Welcome ${LANG_SIMPCHINESE} "即将为当前用户安装生成式分类器工作台 genclf ${VERSION}，不需要管理员权限，\
    也不需要 Python。$\n$\n旧版本会被替换，你的项目和设置保持不变。"
LangString Running ${LANG_ENGLISH} "genclf is running. Save your work and close it, and then choose Retry."
LangString Running ${LANG_SIMPCHINESE} "genclf 正在运行。请保存并关闭它，然后单击“重试”。"
LangString Occupied ${LANG_ENGLISH} "$INSTDIR has folders that are not genclf's. Install it in an empty folder."
LangString Occupied ${LANG_SIMPCHINESE} "$INSTDIR 中有不属于 genclf 的文件夹。请安装到空文件夹中。"
LangString Project ${LANG_ENGLISH} "genclf project"
LangString Project ${LANG_SIMPCHINESE} "genclf 项目"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName genclf
VIAddVersionKey /LANG=0 FileDescription "genclf setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "See the licences folder"

!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a ; which fails while it runs
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

!macro WaitUntilAllClosed
    !insertmacro WaitUntilClosed "${WINDOW}"
    !insertmacro WaitUntilClosed "$INSTDIR\bin\genclf.exe"
!macroend

; By name, since the user may have saved files of their own in the folder.
!macro RemoveProgram
    ${If} ${FileExists} "$INSTDIR\runtime\user_path.py"
        RMDir /r "$INSTDIR\runtime"
        RMDir /r "$INSTDIR\licences"
    ${EndIf}
    Delete "${WINDOW}"
    Delete "$INSTDIR\bin\genclf.exe"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR\bin"
    RMDir "$INSTDIR"
!macroend

!macro ChangePath ACTION
    ExecWait '"$INSTDIR\runtime\pythonw.exe" -I "$INSTDIR\runtime\user_path.py" ${ACTION} "$INSTDIR\bin"'
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
    ${IfNot} ${FileExists} "$INSTDIR\runtime\user_path.py"
        ${If} ${FileExists} "$INSTDIR\runtime"
        ${OrIf} ${FileExists} "$INSTDIR\licences"
        ${OrIf} ${FileExists} "$INSTDIR\bin"
            MessageBox MB_ICONSTOP "$(Occupied)" /SD IDOK
            Abort
        ${EndIf}
    ${EndIf}

    ReadRegStr $1 HKCU "${ENTRY}" InstallLocation
    ${If} $1 != ""
    ${AndIf} $1 != $INSTDIR ; an older version, elsewhere
        StrCpy $2 $INSTDIR
        StrCpy $INSTDIR $1
        !insertmacro WaitUntilAllClosed
        !insertmacro ChangePath remove
        !insertmacro RemoveProgram
        StrCpy $INSTDIR $2
    ${EndIf}

    !insertmacro WaitUntilAllClosed
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR\runtime"
    File "${TREE}/runtime/user_path.py" ; first, since it marks the folder as ours
    SetOutPath "$INSTDIR"
    File /r "${TREE}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    !insertmacro ChangePath add
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\genclf.lnk" "${WINDOW}"

    WriteRegStr HKCU "Software\Classes\.genclf" "" genclf.project
    WriteRegStr HKCU "${KIND}" "" "$(Project)"
    WriteRegStr HKCU "${KIND}\DefaultIcon" "" "${WINDOW},0"
    WriteRegStr HKCU "${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
    !insertmacro AnnounceFileTypes

    WriteRegStr HKCU "${ENTRY}" DisplayName genclf
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro WaitUntilAllClosed
    !insertmacro ChangePath remove
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\genclf.lnk"
    DeleteRegKey HKCU "Software\Classes\.genclf"
    DeleteRegKey HKCU "${KIND}"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro AnnounceFileTypes
SectionEnd
