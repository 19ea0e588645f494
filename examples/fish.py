"""Writes fish.obj, the sardine that current.comp draws: python3 fish.py > fish.obj"""

from math import cos, pi, sin

AROUND = 6
# From the nose, at z = 1, to the root of the tail: z, and half the body's height there.
SECTIONS = [(1, 0.012), (0.84, 0.1), (0.55, 0.175), (0.15, 0.19), (-0.3, 0.125), (-0.68, 0.04)]
FINS = [[(0.04, -0.66), (0.24, -1), (0, -0.82)], [(-0.04, -0.66), (0, -0.82), (-0.24, -1)],
        [(0.04, -0.66), (0, -0.82), (-0.04, -0.66)], [(0.17, 0.28), (0.31, 0.06), (0.14, -0.12)]]
BACK, FLANK = (0.05, 0.16, 0.24), (0.85, 0.9, 0.92)

print("# Written by fish.py.")
for z, height in SECTIONS:
    for i in range(AROUND):
        x, y = sin(2 * pi * i / AROUND), cos(2 * pi * i / AROUND)
        print(f"v {0.5 * height * x:.3f} {height * y:.3f} {z}", *(BACK if i == 0 else FLANK))
        print(f"vn {x:.3f} {0.7 * y:.3f} {0.5 * z ** 3:.3f}")
for fin in FINS:
    for y, z in fin:
        print(f"v 0 {y} {z} 0.25 0.36 0.42\nvn 1 0 0")
faces = [[1 + (s + a) * AROUND + (i + b) % AROUND for a, b in ((0, 0), (0, 1), (1, 1), (1, 0))]
         for s in range(len(SECTIONS) - 1) for i in range(AROUND)]
faces += [[1 + len(SECTIONS) * AROUND + 3 * f + corner for corner in range(3)] for f in range(len(FINS))]
for face in faces:
    print("f", *(f"{vertex}//{vertex}" for vertex in face))
