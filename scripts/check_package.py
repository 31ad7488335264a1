"""Install wikisr outside the checkout, and run the demo, an import and a study from there.

python -m scripts.check_package          the wheel, built from the sdist, with our libraries
python -m scripts.check_package clean    the same, with every library installed anew
python -m scripts.check_package git      the last commit by its git URL, likewise
"""

import bz2
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from tests.shared_data import DATA
from wikisr.sample import sample_dump

ROOT = Path(__file__).resolve().parents[1]
REAL_DUMP = DATA / "history" / "chwiki-pages-meta-history.xml.7z"


def python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], check=True)


def install(folder: Path, mode: str) -> Path:
    """Make an environment with wikisr in it, and return the installed package's folder."""
    environment = folder / "environment"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    source: str | Path = f"git+{ROOT.as_uri()}"
    if mode != "git":
        python("build", "--quiet", "--no-isolation", "--outdir", folder, ROOT)
        [source] = folder.glob("*.whl")
    pip = "pip", "--python", environment, "install", "--quiet", "--no-compile"
    if mode == "quick":
        python(*pip, "--no-deps", source)
        # Python ignores the .pth files in a folder added this way, and with them the checkout.
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    else:
        python(*pip, source)
    return packages / "wikisr"


def files_in(folder: Path) -> set[Path]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


def check_files(package: Path) -> None:
    migrations = {"migrations" / path for path in files_in(ROOT / "migrations")}
    if differing := files_in(package) ^ (files_in(ROOT / "wikisr") | migrations):
        sys.exit(f"Only the checkout or only the package has: {', '.join(map(str, differing))}")


def choose_dump(folder: Path) -> Path:
    if REAL_DUMP.exists():
        return REAL_DUMP.resolve()
    print(f"{REAL_DUMP} is missing, so the sample is imported in its place.")
    packed = folder / "history.xml.bz2"
    packed.write_bytes(bz2.compress(sample_dump(folder).read_bytes()))
    return packed


def use(folder: Path, package: Path) -> None:
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("WIKISR_", "PYTHONPATH"))}
    variables["WIKISR_HOME"] = str(folder / "home")

    def run(program: str, *arguments: str | Path) -> str:
        command = [folder / "environment" / "bin" / program, *arguments]
        return subprocess.check_output(command, cwd=folder, env=variables, text=True)

    assert Path(run("python", "-c", "import wikisr as w; print(end=w.__path__[0])")) == package
    try:
        assert "Mouse / Computer" in run("wikisr", "demo")
        print(run("wikisr", "import", choose_dump(folder), "--wiki", "imported"), end="")
        assert json.loads(run("wikisr", "growth", "--json"))["rows"][-1]["articles"] > 0
        # These read the other data files.
        assert "film" in run("wikisr", "complete", "cat", "--wiki", "demo")
        (folder / "pairs.csv").write_text("cat,dog,3\ncat,car,1\n")
        run("wikisr", "study", "--dataset=pairs.csv", "--every=5Y", "--wiki=demo", "--out=study")
        assert (folder / "study" / "report.html").stat().st_size > 0
    finally:
        run("python", "-c", "from wikisr.store import embedded; embedded.stop()")


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["clean"], ["git"]):
        sys.exit(__doc__)
    mode = sys.argv[1] if sys.argv[1:] else "quick"
    with tempfile.TemporaryDirectory(prefix="wikisr-package-") as temporary:
        folder = Path(temporary).resolve()
        package = install(folder, mode)
        if mode != "git":  # the checkout may be ahead of its last commit
            check_files(package)
        use(folder, package)
    print("The installed package works.")
