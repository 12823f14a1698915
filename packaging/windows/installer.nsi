; Installs Handcue for one user, with no administrator's rights. build.py defines VERSION, BUNDLE, ICON and OUTPUT.
; Settings and captures lie elsewhere, and are never touched.

!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"  ; Debian's NSIS has it, and NSIS for Windows does not
    Target amd64-unicode
!else
    Unicode true
!endif

Name Handcue
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Handcue"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "Handcue ${VERSION}"

!define APP "$INSTDIR\handcue-window.exe"
!define SHORTCUT "$SMPROGRAMS\Handcue.lnk"
!define WINDOWS_KEY "Software\Microsoft\Windows\CurrentVersion"
!define UNINSTALL_KEY "${WINDOWS_KEY}\Uninstall\Handcue"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "Handcue turns hand gestures at your webcam into emoji reactions in video meetings.$\n$\n\
    An earlier version is replaced, and your settings and captures are kept."
!define MUI_FINISHPAGE_TEXT "For others to see your reactions, you also need OBS Studio's virtual camera. \
    Handcue's first start shows you how."
!define MUI_FINISHPAGE_RUN "${APP}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a  ; fails while it runs
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Handcue is running. Quit it from its tray icon, then retry." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

!macro RemoveProgram
    !insertmacro WaitUntilClosed "${APP}"
    !insertmacro WaitUntilClosed "$INSTDIR\handcue.exe"
    RMDir /r "$INSTDIR\_internal"
    Delete "${APP}"
    Delete "$INSTDIR\handcue.exe"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${BUNDLE}\*"
    CreateShortcut "${SHORTCUT}" "${APP}"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Handcue
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${APP}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "${SHORTCUT}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegValue HKCU "${WINDOWS_KEY}\Run" Handcue  ; start at login
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
