import subprocess
import sys
import zipfile
from pathlib import Path

from tests.servers import environment

from judou.runtime.store import BUILT_IN_STORE

SCRIPT = """
import sys, judou
text = judou.Pipeline().punctuate("多謝你").text
print(judou.__file__, text[:3], "torch" in sys.modules, sep="\\n")
"""


def test_the_wheel_carries_all_that_it_needs(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    env = environment({"PYTHONPATH": tmp_path / "site", "PYTHONUTF8": 1})
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=env)
    package = tmp_path / "site" / "judou"
    assert output.decode().splitlines() == [str(package / "__init__.py"), "多謝你", "False"]
    assert (package / "api" / "static" / "index.html").exists()
    assert bundle_files(package / "model_store") == bundle_files(BUILT_IN_STORE)


def bundle_files(store: Path) -> set[Path]:
    return {file.relative_to(store) for file in store.glob("[!.]*/[0-9]*/*")}
