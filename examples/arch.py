"""Writes arch.obj, the rock that current.comp flows round: python3 arch.py > arch.obj"""

from math import cos, dist, exp, pi, sin

ALONG, AROUND, TURN = 110, 36, 0.45


def lumps(x: float, y: float, z: float) -> float:
    """Uneven, from about -1 to 1."""
    return (sin(x + 1.7 * sin(0.9 * z + 1)) + sin(1.1 * y + 1.9 * sin(0.8 * x)) + sin(z + 1.5 * sin(1.3 * y + 2))) / 2


def point(i: int, j: int) -> tuple[float, float, float]:
    """A bent tube, stout on the left and worn thin on the right, with feet that spread into the sand."""
    u, v = pi * i / ALONG, 2 * pi * j / AROUND
    radius = 0.2 + 0.2 * (0.5 - 0.5 * cos(u)) ** 2 + 0.09 * exp(-12 * (u - 2.0) ** 2) + 0.22 * exp(-9 * sin(u))
    x = (0.88 + radius * cos(v)) * cos(u) - 0.12 * sin(u) ** 2 + 0.12 * sin(2 * u) ** 2 * cos(u)
    y, z = (1.42 + radius * cos(v)) * sin(u), 1.15 * radius * sin(v)
    # Soft layers of the rock have worn back, and hard ones stand out as ledges.
    layer = y + 0.16 * x + 0.04 * lumps(4 * x, 4 * y, 4 * z)
    wear = 0.03 * max(-1, min(1, 2 * sin(21 * layer + 2 * sin(8 * layer))))
    wear += 0.055 * lumps(5 * x, 4 * y, 5 * z) + 0.05 * abs(lumps(11 * z, 7 * y, 11 * x)) - 0.02
    x, y, z = x + wear * cos(v) * cos(u), y + wear * cos(v) * sin(u), z + wear * sin(v)
    return x * cos(TURN) + z * sin(TURN), 1.25 * y, z * cos(TURN) - x * sin(TURN)


print("# Written by arch.py.")
for i in range(ALONG + 1):
    for j in range(AROUND):
        a = [p - q for p, q in zip(point(i + 1, j), point(i - 1, j))]
        b = [p - q for p, q in zip(point(i, j + 1), point(i, j - 1))]
        normal = [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]
        print("v", *(f"{c:.3f}" for c in point(i, j)))
        print("vn", *(f"{c / dist(normal, (0, 0, 0)):.2f}" for c in normal))
for i in range(ALONG):
    for j in range(AROUND):
        corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
        print("f", *("{0}//{0}".format(1 + m * AROUND + n % AROUND) for m, n in corners))
