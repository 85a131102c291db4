"""Whether a straight step meets a wall or enters a region."""

import cmath
import math

from mechbridge.rules.documents import Document, dig

_OPEN = 1
_LEFT, _RIGHT = 1, 2
_SAMPLES = 20
_HAIR = 1e-6


def meets_wall(wall: Document, start: complex, end: complex) -> bool:
    """A step may leave a wall that it starts on, but may not end on one or slip through a joint."""
    if dig(wall, "move", 20) == 0 or (wall.get("door") and wall.get("ds") == _OPEN):
        return False
    x0, y0, x1, y1 = wall["c"]
    a, b = complex(x0, y0), complex(x1, y1)
    before = _side(a, b, start)
    if before == 0 or _side(a, b, end) == before or _side(start, end, a) * _side(start, end, b) > 0:
        return False
    # A one-way wall lets through what comes from the side that its direction names.
    return wall.get("dir") != (_LEFT if before > 0 else _RIGHT)


def _side(a: complex, b: complex, point: complex) -> int:
    cross = ((b - a).conjugate() * (point - a)).imag
    return (cross > _HAIR) - (cross < -_HAIR)


def enters_region(region: Document, start: complex, end: complex) -> bool:
    """Whether a step ends inside, or comes from outside and passes through."""
    if contains(region, start):
        return contains(region, end)
    return any(contains(region, start + (end - start) * n / _SAMPLES) for n in range(1, _SAMPLES + 1))


def reaches(region: Document, elevation: float) -> bool:
    return bool(
        dig(region, "elevation.bottom", -math.inf) <= elevation <= dig(region, "elevation.top", math.inf)
    )


def contains(region: Document, point: complex) -> bool:
    """Each shape adds to those before it, or cuts a hole in them."""
    covering = (shape for shape in reversed(region.get("shapes") or ()) if _covers(shape, point))
    return next((not shape.get("hole") for shape in covering), False)


def _covers(shape: Document, point: complex) -> bool:
    origin = complex(dig(shape, "x", 0), dig(shape, "y", 0))
    unturn = cmath.rect(1, -math.radians(dig(shape, "rotation", 0)))
    match shape.get("type"):
        case "circle":
            return bool(abs(point - origin) <= dig(shape, "radius", 0))
        case "ellipse" if shape.get("radiusX") and shape.get("radiusY"):
            local = (point - origin) * unturn
            return math.hypot(local.real / shape["radiusX"], local.imag / shape["radiusY"]) <= 1
        case "rectangle":
            return _in_rectangle(shape, point - origin, unturn)
        case "polygon":
            return _in_polygon(shape.get("points") or [], point)
    return False


def _in_rectangle(shape: Document, point: complex, unturn: complex) -> bool:
    size = complex(dig(shape, "width", 0), dig(shape, "height", 0))
    if "anchorX" in shape:
        # With an anchor, x and y are that point of the rectangle, and it turns about them.
        anchor = complex(size.real * dig(shape, "anchorX", 0), size.imag * dig(shape, "anchorY", 0))
        local = point * unturn + anchor
    else:
        local = (point - size / 2) * unturn + size / 2
    return 0 <= local.real <= size.real and 0 <= local.imag <= size.imag


def _in_polygon(flat: list[float], point: complex) -> bool:
    corners = [complex(x, y) for x, y in zip(flat[::2], flat[1::2], strict=False)]
    crossings = sum(
        point.real < a.real + (point.imag - a.imag) * (b - a).real / (b - a).imag
        for a, b in zip(corners, corners[1:] + corners[:1], strict=True)
        if (a.imag > point.imag) != (b.imag > point.imag)
    )
    return crossings % 2 == 1
