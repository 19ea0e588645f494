"""Doubles keep every bit, on drivers that are careless with them too."""

import numpy as np
import pytest

from harness import write

pytestmark = pytest.mark.gpu


def test_a_literal_is_the_nearest_double_to_its_digits(live):
    chance = np.random.default_rng(5)
    numbers = ["0.1", "1e300", "1e-300", ".7", "3.141592653589793", "0.0", "4.", "1.7976931348623157e308",
               "8.673617379884035e-19", *(f"{x:.17g}" for x in 10.0 ** chance.uniform(-300, -1, 40))]
    motes = live(write("a.comp", f"""
        struct Particle {{ vec3 position; double given[{len(numbers)}], constant, negative; }};
        const double THIRD = 0.33333333333333333lf;
        #define LESS -0.1LF
        uniform float rate = float(0.25LF);
        void update(inout Particle p) {{
            p.given = double[]({", ".join(number + "LF" for number in numbers)});
            p.constant = THIRD;
            p.negative = LESS;
        }}"""), "-n", 1)
    motes("step")
    found = motes("inspect 0")["fields"]
    assert found["given"] == list(map(float, numbers))
    assert (found["constant"], found["negative"], motes.get("rate")) == (1 / 3, -0.1, 0.25)


INDEXED = """%s
    struct Particle { vec3 position; dvec2 fine; float many[70]; };
    void spawn(inout Particle p) { p.fine = dvec2(0.1LF + double(sim.id), 1e300LF); }
    void update(inout Particle p) { uint k = sim.id %% 2u; %s }"""
HALVE = "if (sim.id < 2u) p.fine.y *= 0.5LF;"
# Each leaves particle 1 with half of its `fine.y`, and says whether NVIDIA's driver may round a double.
WAYS = [
    ("", "p.many[68u + k] = 5.0;" + HALVE, True),
    ("", "double a[3] = double[](p.fine.x, p.fine.y, 0.0LF); a[k] *= 0.5LF; p.fine = dvec2(a[0], a[1]);", True),
    ("", "float copy[70] = p.many; copy[68u + k] = 5.0; p.many = copy;" + HALVE, False),
    ("", "uvec2 a[2] = uvec2[](unpackDouble2x32(p.fine.x), unpackDouble2x32(p.fine.y));"
         "p.fine.y = 0.5LF * packDouble2x32(a[k]);", False),
    ("", "for (int i = 0; i < 60; i++) p.many[i] += sin(p.position.x + i);" + HALVE, False),
    ("#pragma optionNV(unroll all)", "for (int i = 0; i < 70; i++) p.many[i] += sin(p.position.x + i);" + HALVE, False),
]


def test_doubles_beside_a_varying_index_are_exact_or_the_shader_is_refused(live):
    motes = live("-n", 4)
    on_nvidia = "NVIDIA" in motes("resources")["driver"]
    for number, (before, body, at_risk) in enumerate(WAYS):
        reply = motes.ask("use " + write(f"way{number}.comp", INDEXED % (before, body)))
        if not reply["ok"]:
            assert on_nvidia and at_risk and "would round a double to a float" in reply["error"], body
            continue
        motes("step")
        assert motes("inspect 1")["fields"]["fine"] == [1.1, 5e299], body
