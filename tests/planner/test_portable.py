import ast
from pathlib import Path

import numpy as np
import pytest

import compiler
import planner
from planner.portable import interp, power
from world_record import geometry
from world_record.angles import bearing, sin_cos

INEXACT = {
    "sin", "cos", "tan", "arctan", "arctan2", "atan", "atan2", "arcsin", "arccos", "tanh", "exp", "pow", "power",
    "interp", "dot", "matmul", "einsum", "linalg", "gaussian_filter", "gaussian_filter1d",
}  # fmt: skip


def machine_dependent(node):
    match node:
        case ast.Attribute(value=ast.Name(id=module), attr=name) if module in ("np", "math", "ndimage"):
            return name in INEXACT or (module, name) == ("np", "hypot")
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=exponent)):
            return isinstance(exponent, float)
        case ast.keyword(arg=name):
            return name in ("fastmath", "parallel")
    return isinstance(node, ast.MatMult)


def test_the_generator_calls_nothing_whose_last_bit_depends_on_the_machine():
    files = [path for package in (planner, compiler) for path in Path(package.__file__).parent.rglob("*.py")]
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in (*files, Path(geometry.__file__))}
    assert [name for name, tree in trees.items() if any(map(machine_dependent, ast.walk(tree)))] == []


def test_angles_agree_with_the_c_library_for_arrays_and_for_single_numbers():
    degrees = np.arange(-800, 800, 0.37)
    sin, cos = sin_cos(degrees)
    assert np.allclose([sin, cos], [np.sin(np.radians(degrees)), np.cos(np.radians(degrees))], rtol=0, atol=1e-14)
    assert np.allclose(bearing(3 * sin, 3 * cos), np.degrees(np.arctan2(sin, cos)), rtol=0, atol=1e-11)
    assert [sin_cos(each) for each in degrees.tolist()] == list(zip(sin, cos, strict=True))


def test_right_angles_are_exact():
    assert [sin_cos(each) for each in (0, 90, 180, -90)] == [(0, 1), (1, 0), (0, -1), (-1, 0)]
    assert [bearing(*each) for each in ((0, 0), (0, 2), (2, 2), (2, 0), (0, -2), (-2, 0))] == [0, 0, 45, 90, 180, -90]


@pytest.mark.parametrize("exponent", [0, 0.25, 1.375, 4, -2.5])
def test_powers_agree_with_numpy(exponent):
    bases = np.linspace(0.01, 9, 50)
    assert np.allclose(power(bases, exponent), bases**exponent, rtol=1e-14)


def test_interpolation_agrees_with_numpy_also_at_repeated_marks_and_beyond_the_ends():
    wanted, marks, values = np.linspace(-1, 6, 29), [0, 1, 1, 2.5, 5], [3, -1, -1, 4, 2]
    assert np.allclose(interp(wanted, marks, values), np.interp(wanted, marks, values))
