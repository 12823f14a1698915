"""Builds this system's installer into dist/: a .deb, a Windows installer, or a macOS disk image."""

import argparse
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent
DIST, WORK = HERE.parent / "dist", HERE.parent / "build" / sys.platform
SVG_ICON = HERE.parent / "assets" / "icons" / "app.svg"
VERSION = version("handcue")
MAX_BYTES = 150 * 10**6


def run(*command: object, cwd: Path | None = None) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, cwd=cwd, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


def draw_icon(suffix: str) -> Path:
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SVG_ICON)).render(painter)
    Image.frombytes("RGBA", (1024, 1024), bytes(image.constBits())).save(path := WORK / f"icon{suffix}")
    return path


def freeze() -> Path:
    """The app, with its own Python and libraries."""
    icon = draw_icon(".icns" if sys.platform == "darwin" else ".ico")
    folders = ("--workpath", WORK / "work", "--distpath", WORK)
    run(sys.executable, "-m", "PyInstaller", "-y", "--log-level=WARN", *folders, HERE / "handcue.spec", "--", icon)
    return WORK / ("Handcue.app" if sys.platform == "darwin" else "handcue")


def _staged(name: str) -> Path:
    shutil.rmtree(folder := WORK / name, ignore_errors=True)
    return folder


def pack_deb(bundle: Path, fast: bool) -> Path:
    root = shutil.copytree(HERE / "linux", _staged("deb"))
    shutil.copytree(bundle, root / "opt" / "handcue", symlinks=True)
    for target, source in (
        ("usr/share/icons/hicolor/scalable/apps/handcue.svg", SVG_ICON),
        ("usr/share/doc/handcue/copyright", HERE / "licenses" / "NOTICE.txt"),
    ):
        (root / target).parent.mkdir(parents=True)
        shutil.copy(source, root / target)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "handcue").symlink_to("/opt/handcue/handcue")
    architecture, control = run("dpkg", "--print-architecture"), root / "DEBIAN" / "control"
    fields = {"kilobytes": run("du", "-sk", root).split()[0], "glibc": platform.libc_ver()[1]}
    control.write_text(Template(control.read_text()).substitute(fields, version=VERSION, architecture=architecture))
    run("chmod", "-R", "u=rwX,go=rX", root)
    deb = DIST / f"handcue_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", *(("-Zgzip", "-z1") if fast else ("-Zxz", "-z9")), "--build", root, deb)
    return deb


def pack_windows(bundle: Path, fast: bool) -> Path:
    setup = DIST / f"Handcue-{VERSION}-setup.exe"
    values = {"VERSION": VERSION, "BUNDLE": bundle, "ICON": draw_icon(".ico"), "OUTPUT": setup}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    compressor = "zlib" if fast else "/SOLID lzma"
    run("makensis", "-WX", f"-XSetCompressor {compressor}", *defines, HERE / "windows" / "installer.nsi")
    return setup


def pack_dmg(app: Path, fast: bool) -> Path:
    root = _staged("dmg")
    shutil.copytree(app, root / app.name, symlinks=True)
    (root / "Applications").symlink_to("/Applications")
    dmg = DIST / f"Handcue-{VERSION}-{platform.machine()}.dmg"
    run(
        "hdiutil",
        "create",
        "-ov",
        "-volname",
        "Handcue",
        "-format",
        "UDZO" if fast else "ULMO",
        "-srcfolder",
        root,
        dmg,
    )
    return dmg


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="compress lightly, to try a change")
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--only-bundle", action="store_true", help="stop before packing")
    step.add_argument("--pack", type=Path, metavar="BUNDLE", help="pack a bundle made before; Linux can pack Windows'")
    args = parser.parse_args()
    for folder in (WORK, DIST):
        folder.mkdir(parents=True, exist_ok=True)
    bundle = args.pack.resolve() if args.pack else freeze()
    if args.only_bundle:
        print(bundle)
        return
    pack = pack_dmg if bundle.suffix == ".app" else pack_windows if (bundle / "handcue.exe").exists() else pack_deb
    size = (installer := pack(bundle, args.fast)).stat().st_size
    print(f"{installer}: {size / 10**6:.0f} MB")
    if size > MAX_BYTES and not args.fast:
        sys.exit(f"That is over the limit of {MAX_BYTES // 10**6} MB.")


if __name__ == "__main__":
    main()
