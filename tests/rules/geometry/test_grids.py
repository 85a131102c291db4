import cmath
import math
from itertools import product

import pytest

from mechbridge.rules.geometry import grid_of
from tests.rules.geometry.maps import HEX_LAYOUTS, hex_centre, hex_token, scene, square_token, walk


@pytest.mark.parametrize("layout", HEX_LAYOUTS)
@pytest.mark.parametrize("size", [20, 75, 100])
@pytest.mark.parametrize("start", [(20, 20), (21, 33)])
def test_hex_distance_is_the_shortest_walk_wherever_the_origin_is(layout, size, start):
    grid = grid_of(scene(layout, size))
    for place, steps in walk(layout, [start], 9).items():
        one, other = hex_token(layout, *start, size), hex_token(layout, *place, size)
        assert grid.distance(one, other) == grid.distance(other, one) == steps
        moved = [{**each, "x": each["x"] + 37, "y": each["y"] - 11} for each in (one, other)]
        assert grid.distance(*moved) == steps


def large(layout, rows, shape):
    """A token over the hexes in `rows`, each a line's number and its places."""
    hexes = [(line, place) for line, places in rows for place in places]
    singles = [hex_token(layout, *each) for each in hexes]
    spaces = max(len(places) for _, places in rows), len(rows)
    width, height = spaces if layout < 4 else spaces[::-1]
    corner = {axis: min(single[axis] for single in singles) for axis in "xy"}
    return hexes, {**corner, "width": width, "height": height, "shape": shape}


# Each has its odd lines shifted, as layouts 2 and 4 do.
SHAPES = {
    "seven hexes": ([(9, [9, 10]), (10, [9, 10, 11]), (11, [9, 10])], [0, 1]),
    "three, point first": ([(9, [9]), (10, [9, 10])], [0, 1, 2, 3]),
    "three, base first": ([(10, [9, 10]), (11, [9])], [0, 1, 4, 5]),
    "triangle": ([(10, [10]), (11, [9, 10]), (12, [9, 10, 11])], [2]),
    "other triangle": ([(10, [9, 10, 11]), (11, [9, 10]), (12, [10])], [3]),
    "twelve": ([(10, [10, 11]), (11, [9, 10, 11]), (12, [9, 10, 11, 12]), (13, [9, 10, 11])], [0]),
    "rectangle": ([(10, [9, 10, 11]), (11, [9, 10]), (12, [9, 10, 11])], [4]),
    "line": ([(10, [9, 10, 11])], [0, 5]),
}


@pytest.mark.parametrize("layout", [2, 4])
@pytest.mark.parametrize("name", SHAPES)
def test_large_tokens_are_measured_from_their_nearest_hexes(layout, name):
    grid, (rows, shapes) = grid_of(scene(layout)), SHAPES[name]
    far_hexes, far = large(layout, [(line + 8, [p + 3 for p in places]) for line, places in rows], shapes[0])
    for shape in shapes:
        hexes, token = large(layout, rows, shape)
        walked = walk(layout, hexes, 10)
        for place, steps in walked.items():
            assert grid.distance(token, hex_token(layout, *place)) == steps
        assert grid.distance(token, far) == min(walked.get(each, 99) for each in far_hexes)


def test_foundry_12_names_the_shape_differently():
    _, token = large(2, SHAPES["other triangle"][0], None)
    assert grid_of(scene(2)).distance({**token, "hexagonalShape": 3}, hex_token(2, 10, 9)) == 0


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("equidistant", [1, 2, 3, 5]),
        ("alternating", [1, 3, 4, 6]),
        ("exact", [1, 3, 4, 6]),
        ("rectilinear", [2, 4, 6, 7]),
    ],
)
def test_diagonals(rule, expected):
    grid = grid_of(scene(1), rule)
    places = [(1, 1), (-2, 2), (3, -3), (5, 2)]
    assert [grid.distance(square_token(0, 0), square_token(*each)) for each in places] == expected


def test_the_exact_and_alternating_rules_part_ways_on_a_long_diagonal():
    far = square_token(10, 10)
    assert [
        grid_of(scene(1), rule).distance(square_token(0, 0), far) for rule in ("exact", "alternating")
    ] == [14, 15]


@pytest.mark.parametrize(
    ("layout", "measure"), [(1, lambda x, y: max(abs(x), abs(y))), (0, lambda x, y: round(math.hypot(x, y)))]
)
def test_large_tokens_off_hexes_against_every_pair_of_spaces(layout, measure):
    grid = grid_of(scene(layout))
    for column, row, width, height in product(range(-5, 6), range(-5, 6), (1, 2), (1, 3)):
        pairs = product(range(3), range(2), range(column, column + width), range(row, row + height))
        nearest = min(measure(c - a, d - b) for a, b, c, d in pairs)
        assert grid.distance(square_token(0, 0, 3, 2), square_token(column, row, width, height)) == nearest


def test_small_tokens_count_from_the_square_that_they_are_in():
    grid, small = grid_of(scene(1)), square_token(0, 0, 0.5, 0.5)
    assert [grid.distance(small, square_token(x, 0, 0.5, 0.5)) for x in (0.5, 1, 1.5, 2)] == [0, 1, 1, 2]


@pytest.mark.parametrize(("pixels", "spaces"), [(0, 0), (149, 1), (151, 2)])
def test_gridless_distance_is_to_the_nearest_space(pixels, spaces):
    assert grid_of(scene(0)).distance({"x": 0, "y": 0}, {"x": 0, "y": pixels}) == spaces


@pytest.mark.parametrize(
    ("rotation", "place", "degrees"),
    [
        (0, (0, 1), 0),
        (0, (-1, 0), 90),
        (0, (1, 0), -90),
        (90, (-1, 0), 0),
        (90, (0, -1), 90),
        (180, (1, -1), 45),
    ],
)
def test_zero_faces_south_and_the_right_is_positive(rotation, place, degrees):
    bearing = grid_of(scene(1)).bearing(square_token(0, 0, rotation=rotation), square_token(*place))
    assert bearing.degrees == pytest.approx(degrees)
    assert abs(bearing.opposite.degrees) == pytest.approx(180 - abs(degrees))


def test_there_is_no_bearing_to_the_same_spot():
    assert grid_of(scene(1)).bearing(square_token(0, 0, 3, 3), square_token(1, 1)) is None


@pytest.mark.parametrize("layout", HEX_LAYOUTS)
@pytest.mark.parametrize("size", [20, 53, 100])
def test_arc_boundaries_on_hexes_survive_whole_pixels(layout, size):
    grid, start = grid_of(scene(layout, size)), (21, 20)
    for place, rotation in product(walk(layout, [start], 6).keys() - {start}, range(0, 360, 30)):
        line = hex_centre(layout, *place) - hex_centre(layout, *start)
        true = round(abs(math.remainder(math.degrees(cmath.phase(line)) - 90 - rotation, 360)), 6)
        bearing = grid.bearing(
            hex_token(layout, *start, size, rotation=rotation), hex_token(layout, *place, size)
        )
        assert (bearing.within(90), bearing.opposite.within(30)) == (true <= 90, true >= 150)


@pytest.mark.parametrize("layout", [0, 1])
def test_arc_boundaries_off_hexes_are_exact(layout):
    grid = grid_of(scene(layout))
    for rotation, place in [(45, (3, 3)), (135, (3, -3)), (270, (0, 7)), (-720, (9, 0))]:
        assert grid.bearing(square_token(0, 0, rotation=rotation), square_token(*place)).within(90)
    assert not grid.bearing(square_token(0, 0), {"x": 5000, "y": -1}).within(90)
