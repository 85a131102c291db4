import math
from itertools import product

import pytest

from mechbridge.rules.geometry import grid_of, push
from tests.rules.geometry.maps import HEX_LAYOUTS, hex_centre, hex_token, scene, square_token, walk


@pytest.mark.parametrize("layout", HEX_LAYOUTS)
def test_a_push_ends_on_the_hex_nearest_the_line_at_the_right_distance(layout):
    grid, start = grid_of(scene(layout)), (21, 20)
    walked, centre = walk(layout, [start], 5), hex_centre(layout, *start)
    hexes = {(token["x"], token["y"]): place for place in walked if (token := hex_token(layout, *place))}
    for source, spaces in product(walked.keys() - {start}, (1, 2, 5)):
        shooter = hex_token(layout, *source)
        pushed = push(grid, hex_token(layout, *start), shooter, spaces)
        end = hexes[pushed.x, pushed.y]
        assert pushed.moved == walked[end] == spaces
        assert grid.distance(shooter, hex_token(layout, *end)) == walked[source] + spaces
        heading = centre - hex_centre(layout, *source)
        ring = [(hex_centre(layout, *each) - centre) / heading for each in walked if walked[each] == spaces]
        best = min(abs(each.imag) for each in ring if each.real > 0)
        assert abs(((hex_centre(layout, *end) - centre) / heading).imag) == pytest.approx(best, abs=1e-9)


def test_many_pushes_do_not_drift_off_the_grid():
    grid, token = grid_of(scene(4)), hex_token(4, 1, 0)
    for column in range(1, 60):
        behind = hex_token(4, column - 1, (column - 1) // 2)
        token = {**token, **corner(push(grid, token, behind, 1))}
    assert token == hex_token(4, 60, 30)


def corner(pushed):
    return {"x": pushed.x, "y": pushed.y}


def test_a_token_off_the_grid_keeps_its_offset():
    pushed = push(grid_of(scene(2)), {"x": 520, "y": 530}, {"x": 220, "y": 530}, 2)
    assert (pushed.x, pushed.y) == (720, 530)


@pytest.mark.parametrize(
    ("rule", "shooter", "end", "moved"),
    [
        ("equidistant", (0, 5), (0, -4), 4),
        ("equidistant", (-3, -3), (4, 4), 4),
        ("equidistant", (4, -2), (-4, 2), 4),
        ("alternating", (-3, -3), (3, 3), 4),
        ("rectilinear", (-3, -3), (2, 2), 4),
    ],
)
def test_squares(rule, shooter, end, moved):
    pushed = push(grid_of(scene(1), rule), square_token(0, 0), square_token(*shooter), 4)
    assert (pushed.x / 100, pushed.y / 100, pushed.moved) == (*end, moved)


def test_gridless_pushes_run_dead_straight():
    pushed = push(grid_of(scene(0)), {"x": 30, "y": 40}, {"x": 0, "y": 0}, 2)
    assert (pushed.x, pushed.y) == (150, 200)


def test_a_push_from_the_same_spot_goes_backwards():
    token = square_token(5, 5, rotation=90)
    assert corner(push(grid_of(scene(1)), token, token, 2)) == {"x": 700, "y": 500}


def east(token=None, walls=(), regions=(), **size):
    """Five squares east from the square whose centre is at 550, 550."""
    token = token or square_token(5, 5)
    return push(grid_of(scene(1, **size)), token, {**token, "x": token["x"] - 300}, 5, walls, regions)


@pytest.mark.parametrize(
    ("wall", "moved"),
    [
        ({"c": [800, 0, 800, 900]}, 2),
        ({"c": [600, 0, 600, 900]}, 0),
        ({"c": [750, 0, 750, 900]}, 1),
        ({"c": [550, 0, 550, 900]}, 5),
        ({"c": [800, 0, 800, 550]}, 2),
        ({"c": [800, 0, 800, 549]}, 5),
        ({"c": [600, 550, 900, 550]}, 5),
        ({"c": [800, 550, 800, 550]}, 5),
        ({"c": [800, 0, 800, 900], "move": 0}, 5),
        ({"c": [800, 0, 800, 900], "door": 1, "ds": 0}, 2),
        ({"c": [800, 0, 800, 900], "door": 2, "ds": 1}, 5),
        ({"c": [800, 0, 800, 900], "door": 0, "ds": 1}, 2),
        ({"c": [800, 0, 800, 900], "dir": 1}, 5),
        ({"c": [800, 0, 800, 900], "dir": 2}, 2),
        ({"c": [800, 900, 800, 0], "dir": 1}, 2),
    ],
)
def test_walls(wall, moved):
    pushed = east(walls=[wall])
    assert (pushed.moved, pushed.x, pushed.wall) == (moved, 500 + 100 * moved, wall if moved < 5 else None)


def test_a_large_token_is_stopped_by_any_of_its_spaces():
    assert east(square_token(5, 5, 3, 3), [{"c": [1000, 700, 1000, 900]}]).moved == 2


def box(x, y, width, height, **rest):
    return {"type": "rectangle", "x": x, "y": y, "width": width, "height": height, **rest}


@pytest.mark.parametrize(
    ("shapes", "moved"),
    [
        ([box(800, 500, 100, 100)], 2),
        ([box(690, 0, 20, 900)], 1),
        ([box(0, 0, 600, 900)], 5),
        ([box(0, 0, 700, 900)], 0),
        ([box(600, 300, 500, 100)], 5),
        ([box(600, 300, 500, 100, rotation=90)], 2),
        ([box(700, 300, 500, 100, rotation=90, anchorX=0, anchorY=0)], 0),
        ([box(0, 0, 2000, 900), box(400, 400, 500, 300, hole=True)], 3),
        ([box(0, 0, 2000, 900), box(400, 400, 500, 300, hole=True), box(700, 0, 100, 900)], 1),
        ([{"type": "circle", "x": 950, "y": 500, "radius": 130}], 2),
        ([{"type": "circle", "x": 950, "y": 400, "radius": 130}], 5),
        ([{"type": "ellipse", "x": 950, "y": 300, "radiusX": 300, "radiusY": 40}], 5),
        ([{"type": "ellipse", "x": 950, "y": 300, "radiusX": 300, "radiusY": 40, "rotation": 90}], 3),
        ([{"type": "ellipse", "x": 550, "y": 350, "radiusX": 400, "radiusY": 20, "rotation": 45}], 1),
        ([{"type": "polygon", "points": [600, 400, 1000, 400, 1000, 700, 600, 700, 900, 550]}], 3),
        ([{"type": "polygon", "points": []}, {"type": "novelty"}], 5),
    ],
)
def test_regions(shapes, moved):
    pushed = east(regions=[{"shapes": shapes}])
    assert (pushed.moved, bool(pushed.region)) == (moved, moved < 5)


@pytest.mark.parametrize(("elevation", "moved"), [(0, 2), (10, 2), (11, 5)])
def test_a_token_passes_over_a_region(elevation, moved):
    region = {"shapes": [box(800, 0, 100, 900)], "elevation": {"bottom": None, "top": 10}}
    assert east(square_token(5, 5, elevation=elevation), regions=[region]).moved == moved


@pytest.mark.parametrize(
    ("token", "padding", "moved"),
    [
        (square_token(5, 5), 0, 2),
        (square_token(5, 5, 2, 2), 0, 1),
        (square_token(5, 5), 0.25, 4),
        (square_token(5, 5), 0.1, 3),
        (square_token(0, 5), 0.25, 5),
        (square_token(11, 5), 0.25, 0),
    ],
)
def test_the_edge_of_the_map_lies_inside_the_padding(token, padding, moved):
    pushed = east(token, width=800, height=800, padding=padding)
    assert (pushed.moved, pushed.at_edge) == (moved, moved < 5)


@pytest.mark.parametrize("layout", HEX_LAYOUTS)
def test_no_push_leaves_a_hex_map(layout):
    grid = grid_of(scene(layout, width=1000, height=1000))
    for source in walk(layout, [(5, 5)], 2):
        pushed = push(grid, hex_token(layout, 5, 5), hex_token(layout, *source), 999)
        assert pushed.at_edge
        assert 0 <= min(pushed.x, pushed.y) <= max(pushed.x, pushed.y) <= 900
        assert min(pushed.x, pushed.y, 900 - pushed.x, 900 - pushed.y) < 200 / math.sqrt(3)
