"""Square and hex grids.

Hex distances and steps use only the difference between two centres, so they hold whatever the grid's origin,
parity and padding. Hexes in columns are hexes in rows with x and y exchanged.
"""

import math
from collections.abc import Callable, Iterator
from itertools import count

from mechbridge.rules.documents import Document, dig

from .grids import Diagonals, Grid, Row, corner, extent, half_up, shape

SQUARE, ODD_ROWS, EVEN_ROWS, ODD_COLUMNS, EVEN_COLUMNS = 1, 2, 3, 4, 5
ELLIPSE, TRAPEZOID, RECTANGLE = range(3)
_DIAGONAL_COST: dict[Diagonals, Callable[[int], int]] = {
    "equidistant": lambda steps: steps,
    "alternating": lambda steps: steps + steps // 2,
    "exact": lambda steps: half_up(steps * math.sqrt(2)),
    "rectilinear": lambda steps: steps * 2,
}


def grid_of(scene: Document, diagonals: Diagonals = "equidistant") -> Grid:
    """The grid of a scene. `diagonals` says how a square grid counts them."""
    layout = dig(scene, "grid.type", SQUARE)
    if layout in (ODD_ROWS, EVEN_ROWS, ODD_COLUMNS, EVEN_COLUMNS):
        return Hexes(scene, layout)
    return Squares(scene, diagonals) if layout == SQUARE else Grid(scene)


class Squares(Grid):
    def __init__(self, scene: Document, diagonals: Diagonals) -> None:
        super().__init__(scene)
        self._diagonal_cost = _DIAGONAL_COST[diagonals]

    def distance(self, one: Document, other: Document) -> int:
        pairs = zip(self._cells(one), self._cells(other), strict=True)
        return self._cost(*(max(a[0] - b[1], b[0] - a[1], 0) for a, b in pairs))

    def line(self, direction: complex) -> Iterator[tuple[complex, int]]:
        step = direction / max(abs(direction.real), abs(direction.imag))
        for n in count(1):
            x, y = half_up(abs(step.real) * n), half_up(abs(step.imag) * n)
            offset = complex(math.copysign(x, step.real), math.copysign(y, step.imag))
            yield offset * self.size, self._cost(x, y)

    def _cells(self, token: Document) -> list[tuple[int, int]]:
        """Its first and last column, and its first and last row."""
        rows = self._footprint(token)
        ends = (rows[0].first, rows[0].last), (rows[0].across, rows[-1].across)
        return [(int(first // self.size), int(last // self.size)) for first, last in ends]

    def _cost(self, x: int, y: int) -> int:
        return abs(x - y) + self._diagonal_cost(min(x, y))


class Hexes(Grid):
    # Foundry stores whole pixels, so each of two tokens may be half a pixel out on each axis.
    slack = math.sqrt(2)

    def __init__(self, scene: Document, layout: int) -> None:
        super().__init__(scene)
        self.pitch = self.size * math.sqrt(3) / 2
        self._length = self.pitch / 0.75
        self._columns = layout in (ODD_COLUMNS, EVEN_COLUMNS)
        self._shifted = int(layout in (ODD_ROWS, ODD_COLUMNS))

    def box(self, token: Document) -> complex:
        spaces = self._turn(complex(*extent(token)))
        rows, part = divmod(spaces.imag, 1)
        return self._turn(complex(spaces.real * self.size, self._length * (0.75 * rows + 0.5 * part + 0.25)))

    def centre(self, token: Document) -> complex:
        spaces = self.spaces(token)
        return sum(spaces) / len(spaces)

    def line(self, direction: complex) -> Iterator[tuple[complex, int]]:
        local = self._turn(direction)
        u = local.imag / self.pitch
        v = local.real / self.size - u / 2
        # A line along the edge of two hexes must not pick its side by a stray pixel.
        if abs(self._offset(round(u), round(v)) - direction) <= self.slack < abs(direction):
            u, v = round(u), round(v)
        length = max(abs(u), abs(v), abs(u + v))
        for n in count(1):
            yield self._offset(*_nearest_hex(u * n / length + 1e-7, v * n / length + 2e-7)), n

    def drift(self, token: Document) -> complex:
        error = self._off_centre(self._footprint(token)[0])
        return self._turn(error) if abs(error) <= self.slack else 0

    def _rows(self, token: Document) -> list[Row]:
        outline, variant = divmod(shape(token), 2)
        stated = self._outline(token, outline, variant)
        if len(stated) == 1 or abs(self._off_centre(stated[0])) <= self.slack:
            return stated
        # Of a lopsided shape's two variants, the one that sits on the grid is the one on the screen.
        flipped = self._outline(token, outline, 1 - variant)
        return flipped if abs(self._off_centre(flipped[0])) <= self.slack else stated

    def _outline(self, token: Document, outline: int, variant: int) -> list[Row]:
        spaces = self._turn(complex(*extent(token)))
        wide, high = math.ceil(spaces.real), math.ceil(spaces.imag)
        middle = self._turn(corner(token) + self.box(token) / 2)
        rows = []
        for n, short in enumerate(_shortfalls(outline, variant, wide, high)):
            reach = (wide - short - 1) * self.size / 2
            across = middle.imag + (n - (high - 1) / 2) * self.pitch
            rows.append(Row(across, middle.real - reach, middle.real + reach))
        return rows

    def _off_centre(self, row: Row) -> complex:
        """From the centre of a hex of the scene's own grid to the row's first space."""
        number = round((row.across - self._length / 2) / self.pitch)
        shift = self.size / 2 if number % 2 == self._shifted else 0
        along = math.remainder(row.first - shift, self.size)
        return complex(along, row.across - self._length / 2 - number * self.pitch)

    def _offset(self, u: int, v: int) -> complex:
        return self._turn(complex((v + u / 2) * self.size, u * self.pitch))

    def _span(self, along: float, across: float) -> float:
        return max(across, along + across / 2)

    def _turn(self, point: complex) -> complex:
        return complex(point.imag, point.real) if self._columns else point


def _shortfalls(outline: int, variant: int, wide: int, high: int) -> list[int]:
    """How many hexes short of the token's width each of its rows is."""
    if outline != RECTANGLE:
        widest = (high - variant) // 2 if outline == ELLIPSE else (0 if variant else high - 1)
        tapered = [abs(n - widest) for n in range(high)]
        if max(tapered) < wide:
            return tapered
    return [(n + variant) % 2 if wide > 1 and high > 1 else 0 for n in range(high)]


def _nearest_hex(u: float, v: float) -> tuple[int, int]:
    exact = (u, v, -u - v)
    cube = [round(each) for each in exact]
    worst = max(range(3), key=lambda axis: abs(cube[axis] - exact[axis]))
    cube[worst] -= sum(cube)
    return cube[0], cube[1]
