"""run.py, on a toy project whose `knnlab` and `pytest` only report how they were called.

.ci/run uses it on the real one.
"""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

RUN = Path(__file__).parent.parent / "run.py"
REPORTER = """
import json, os, sys
print(json.dumps([__package__, sys.argv[1:], os.getcwd(), sys.prefix]))
sys.exit(3 if "fail" in sys.argv else 0)
"""
INSTALLING = "Installing the course"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("run") / "Zoë's course"
    (root / "wheels").mkdir(parents=True)
    with zipfile.ZipFile(root / "wheels/toy-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("knnlab/__main__.py", REPORTER)
        wheel.writestr("pytest/__main__.py", REPORTER)
        wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
        wheel.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("toy-1.dist-info/RECORD", "")
    (root / "requirements.txt").write_text("toy==1\n")
    shutil.copy(RUN, root)
    first = run(root)
    assert first.returncode == 0, first.stderr
    assert INSTALLING in first.stderr
    return root


def run(root, *arguments):
    """Run it from outside the project."""
    command = [sys.executable, root / "run.py", *arguments]
    env = os.environ | {"PYTHONUTF8": "1"}
    return subprocess.run(command, cwd=root.parent, env=env, capture_output=True, encoding="utf-8")


def called(result):
    return json.loads(result.stdout.splitlines()[-1])


@pytest.mark.parametrize("options", [[], ["--no-browser", "--port", "9000"]])
def test_without_a_command_it_starts_the_course_beside_itself(project, options):
    result = run(project, *options)
    assert called(result) == ["knnlab", ["start", *options], str(project), str(project / ".venv")]
    assert INSTALLING not in result.stderr


def test_a_command_keeps_its_arguments_and_the_users_folder(project):
    arguments = ["progress", "class of '27", "$HOME"]
    assert called(run(project, *arguments))[:3] == ["knnlab", arguments, str(project.parent)]


def test_test_goes_to_pytest_and_returns_its_status(project):
    result = run(project, "test", "-k", "fail")
    module, arguments, folder, _ = called(result)
    assert (module, arguments[-2:], folder) == ("pytest", ["-k", "fail"], str(project))
    assert result.returncode == 3


def test_a_failed_install_is_explained_and_tried_again(project):
    (project / "requirements.txt").write_text("toy==2\n")
    failed = run(project)
    (project / "requirements.txt").write_text("toy==1\n")
    mended = run(project)
    assert failed.returncode == 1
    assert "The install failed" in failed.stderr and "wheels folder" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert INSTALLING in mended.stderr and mended.returncode == 0


def test_a_moved_project_is_installed_again(project):
    moved = project.rename(project.with_name("moved"))
    result = run(moved)
    moved.rename(project)
    assert INSTALLING in result.stderr
    assert called(result)[3] == str(moved / ".venv")
    assert run(project).returncode == 0


def test_an_environment_that_lost_its_python_is_made_again(project):
    for python in project.glob(".venv/*/python*"):
        if python.is_file():
            python.unlink()
    assert called(run(project))[0] == "knnlab"


def test_an_old_python_is_told_so_before_anything_is_made(tmp_path):
    shutil.copy(RUN, tmp_path)
    pretend = "import runpy, sys; sys.version_info = (3, 10, 9); runpy.run_path('run.py')"
    result = subprocess.run([sys.executable, "-c", pretend], cwd=tmp_path, capture_output=True)
    assert result.returncode == 1
    assert b"needs Python 3.11 or later" in result.stderr
    assert os.listdir(tmp_path) == ["run.py"]
