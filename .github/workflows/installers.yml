name: installers
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-22.04  # a .deb needs a glibc as new as that of the system that built it
            program: build/linux/handcue/handcue
          - os: windows-latest
            program: build/win32/handcue/handcue.exe
          - os: macos-15
            program: build/darwin/Handcue.app/Contents/MacOS/handcue
          - os: macos-15-intel
            program: build/darwin/Handcue.app/Contents/MacOS/handcue
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxkbcommon0 libpulse0 libva2 libva-drm2
      - if: runner.os == 'Windows'
        run: choco install -y nsis && echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: uv run --managed-python --isolated --group installer packaging/build.py
        env:
          MACOSX_DEPLOYMENT_TARGET: "13.0"  # the oldest macOS whose wheels are taken
      - name: The bundle recognises the demo
        run: ${{ matrix.program }} detect assets/demo.webm | grep thumb_up
      - uses: actions/upload-artifact@v4
        with:
          name: installer-${{ matrix.os }}
          path: dist/*
