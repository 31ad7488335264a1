"""The commands that a newcomer meets first."""

import json
import subprocess
import sys

import pytest

from wikisr.cli import main


def test_demo_shows_each_measure_changing(cli):
    output = cli("demo").stdout
    assert "invented" in output
    first_pair = output.split("\n\n")[2].splitlines()[1:]
    scores = {line.split()[0]: list(map(float, line.split()[1:])) for line in first_pair}
    assert {"path", "gloss", "concept_vector", "link_vector"} <= set(scores)
    assert all(row[0] < row[-1] for row in scores.values())


def test_relatedness_prints_the_librarys_score(cli, demo):
    expected = demo.at("2008-01-01").relatedness("Cat", "Dog", "gloss:dice=true")
    arguments = ["--wiki", "demo", "--at", "2008-01-01", "--measure", "gloss:dice=true"]
    assert float(cli("relatedness", "Cat", "Dog", *arguments).stdout) == expected > 0
    result = json.loads(cli("relatedness", "Cat", "Dog", "--json", *arguments).stdout)
    assert (result["score"], result["measure"]) == (expected, "gloss")
    assert result["options"]["dice"] is True


def test_an_uncovered_word_is_nan_or_null_with_the_reason(cli, demo):
    result = cli("relatedness", "Cat", "Zzyzx", "--wiki", "demo")
    assert (result.exit_code, result.stdout) == (0, "nan\n")
    assert "Zzyzx" in result.stderr
    result = cli("relatedness", "Cat", "Zzyzx", "--wiki", "demo", "--json")
    assert json.loads(result.stdout)["score"] is None


@pytest.mark.parametrize("name", main.list_commands(None))
def test_every_command_has_help(cli, name):
    assert f"Usage: wikisr {name}" in cli(name, "--help").stdout


def modules_after(program):
    code = f"{program}; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_importing_the_package_loads_no_library():
    assert not modules_after("import wikisr") & {"numpy", "psycopg", "sqlalchemy", "click"}


def test_one_answer_loads_no_heavy_library(demo):
    loaded = modules_after("import wikisr; wikisr.Wiki('demo').at().relatedness('cat', 'dog')")
    assert not loaded & {"pandas", "matplotlib", "pyarrow", "alembic", "sklearn", "scipy.stats"}
