import subprocess
import sys

import pytest

import knnlab
from knnlab.datasets import TARGETS

ROWS = [10, 18, 344, 435, 303, 392, 20_000, 150, 178, 1797]


@pytest.mark.parametrize(("name", "n_rows"), list(zip(TARGETS, ROWS, strict=True)))
def test_every_row_of_each_table_has_a_target(name, n_rows):
    assert knnlab.load(name)[TARGETS[name]].count() == n_rows


def test_an_unknown_name_lists_the_tables():
    with pytest.raises(ValueError, match=r"no table called 'food'. Choose from foods"):
        knnlab.load("food")


def test_predicting_loads_neither_matplotlib_nor_the_widget():
    code = (
        "import sys, knnlab; repr(knnlab.choose_k(knnlab.load('tshirts'), 'size'));"
        "assert not {'matplotlib', 'anywidget'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
