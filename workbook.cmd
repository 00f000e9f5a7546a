@echo off
rem Finds a JDK, builds the tool if it is missing or stale, and runs it. The script "workbook" is the POSIX equivalent.
setlocal
for %%r in ("%~dp0.") do set "root=%%~fr"

rem Java replaces each character of an argument that is outside the ANSI code page with "?" (JDK-8368853).
rem So a non-ASCII path is passed as its 8.3 short name or, on a volume without short names, as a relative path.
set "ascii=abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789\:._~- "
call :shorten_path root
if defined TMP call :shorten_path TMP
for /f "delims=%ascii%" %%c in ("%root%") do if /i "%root%"=="%CD%" set "root=."

set "jdk="
set "found=found none in JAVA_HOME, on the path or in your .jdks directory"
rem JAVA_HOME is often set with quotes in its value.
if not defined JAVA_HOME goto :search_path
set "JAVA_HOME=%JAVA_HOME:"=%"
call :try_jdk "%JAVA_HOME%"
:search_path
rem The javac on the path may be a shim, so query its java.home.
if not defined jdk for /f "tokens=2,*" %%a in ('javac -J-XshowSettings:properties -version 2^>^&1 ^| findstr /c:"java.home ="') do call :try_jdk "%%b"
for /d %%h in ("%USERPROFILE%\.jdks\*") do call :try_jdk "%%~h"
if not defined jdk goto :missing
call :shorten_path jdk

rem A hand-out and the archive include the prebuilt tool.
set "builds=%root%\tooling\lib"
if exist "%builds%\current" goto :built
set "builds=%root%\.workbook\tool"

rem A batch file cannot compare modification times, so Bootstrap does the check. Its compiled classes are cached.
set "boot=%root%\.workbook\bootstrap"
fc /b "%root%\tooling\Bootstrap.java" "%boot%\Bootstrap.java" >nul 2>&1 || (
    "%jdk%\bin\javac" --release 25 -d "%boot%" "%root%\tooling\Bootstrap.java" || exit /b 1
    copy /y "%root%\tooling\Bootstrap.java" "%boot%" >nul
)
"%jdk%\bin\java" -XX:TieredStopAtLevel=1 -cp "%boot%" Bootstrap "%root%"
if errorlevel 1 exit /b %errorlevel%

:built
set /p build=<"%builds%\current"

rem Only jobs benefit from the C2 compiler. The other commands are short-lived or mostly idle.
rem A master and a worker start with a small heap. A worker raises the C2 thresholds, so only task code reaches them.
set "tuning=-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
for %%c in (run demo bench handout) do if "%~1"=="%%c" set "tuning=-XX:+UseParallelGC"
if "%~1"=="master" set "tuning=-XX:+UseSerialGC -Xms16m -XX:TieredStopAtLevel=1"
if "%~1"=="worker" set "tuning=-XX:+UseSerialGC -Xms16m -XX:Tier4InvocationThreshold=100000 -XX:Tier4CompileThreshold=200000 -XX:Tier4BackEdgeThreshold=400000"

"%jdk%\bin\java" %tuning% "@%root%\tooling\java.options" "-Dworkbook.root=%root%" -cp "%builds%\%build%\*" workbook.cli.Main %*
exit /b %errorlevel%

:missing
echo workbook: needs JDK 25 or newer, but %found%. Install one and set JAVA_HOME.>&2
exit /b 2

rem Replaces the path in the variable named by the argument with its short name, unless the path is ASCII.
:shorten_path
call set "long_path=%%%1%%"
for /f "delims=%ascii%" %%c in ("%long_path%") do for %%q in ("%long_path%") do if exist "%%~fsq" set "%1=%%~fsq"
exit /b

:try_jdk
if defined jdk exit /b
if not exist "%~1\bin\javac.exe" exit /b
if not exist "%~1\release" exit /b
set "version=0"
for /f "usebackq tokens=1,2 delims==" %%a in ("%~1\release") do if "%%a"=="JAVA_VERSION" for /f "delims=.-" %%v in ("%%~b") do set "version=%%v"
if %version% geq 25 (set "jdk=%~1") else set "found=found only an older one"
exit /b
