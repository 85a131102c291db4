"""Grids laid out space by space from their origin, as a check on the methods that need no origin."""

import math
from collections import deque

HEX_LAYOUTS = (2, 3, 4, 5)


def scene(layout, size=100, **rest):
    return {"grid": {"type": layout, "size": size}, **rest}


def hex_centre(layout, line, place, size=100):
    """`line` is the row of a grid in rows, or the column of one in columns."""
    shifted = line % 2 == (layout in (2, 4))
    along, across = size * (place + shifted / 2), 2 * size / math.sqrt(3) * (0.75 * line + 0.5)
    return complex(along, across) if layout < 4 else complex(across, along)


def hex_token(layout, line, place, size=100, **rest):
    length = 2 * size / math.sqrt(3)
    box = complex(size, length) if layout < 4 else complex(length, size)
    corner = hex_centre(layout, line, place, size) - box / 2
    return {"x": round(corner.real), "y": round(corner.imag), "width": 1, "height": 1, **rest}


def square_token(column, row, width=1, height=1, **rest):
    return {"x": column * 100, "y": row * 100, "width": width, "height": height, **rest}


def walk(layout, starts, reach):
    """The fewest steps from any of `starts` to each hex, by trying them all."""
    steps = dict.fromkeys(starts, 0)
    queue = deque(steps)
    while queue:
        here = queue.popleft()
        for there in ((here[0] + i, here[1] + j) for i in (-1, 0, 1) for j in (-1, 0, 1)):
            touching = abs(hex_centre(layout, *there) - hex_centre(layout, *here)) < 101
            if touching and there not in steps and steps[here] < reach:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps
