"""Writes ring.obj, the shape that current.comp flows round: python3 ring.py > ring.obj"""

from math import cos, pi, sin

AROUND, ACROSS, TILT = 48, 14, 0.9

print("# Written by ring.py.")
for i in range(AROUND):
    for j in range(ACROSS):
        u, v = 2 * pi * i / AROUND, 2 * pi * j / ACROSS
        reach = 0.72 + 0.28 * cos(v)
        x, y, z = reach * cos(u), reach * sin(u), 0.28 * sin(v)
        print(f"v {x * cos(TILT) + z * sin(TILT):.3f} {y:.3f} {z * cos(TILT) - x * sin(TILT):.3f}")
        x, y, z = cos(v) * cos(u), cos(v) * sin(u), sin(v)
        print(f"vn {x * cos(TILT) + z * sin(TILT):.2f} {y:.2f} {z * cos(TILT) - x * sin(TILT):.2f}")
for i in range(AROUND):
    for j in range(ACROSS):
        corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
        print("f", *("{0}//{0}".format(1 + a % AROUND * ACROSS + b % ACROSS) for a, b in corners))
