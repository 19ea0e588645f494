"""motes_far against the exact sum in double precision."""

import numpy as np
import pytest

from drivers import is_old_zink, runs_on_cpu
from harness import run, write

RULE = """struct Particle { vec3 position; float mass; vec4 field; };
    uniform float softening, tolerance;
    #pragma motes far mass=mass softening=softening tolerance=tolerance
    void update(inout Particle p) { p.field = motes_far(); }"""
SHAPES = ["sphere", "disc", "clumps", "coincident", "stray", "signs", "kilograms"]
TOLERANCES = [0.01, 0.001, 0.0001]


def make_bodies(shape, count):
    chance = np.random.default_rng(1)
    x, mass = chance.normal(size=(count, 3)), np.full(count, 1 / count)
    if shape == "disc":
        x[:, 1] *= 0.01
    else:
        x /= (np.linalg.norm(x, axis=1) * np.sqrt((0.999 * chance.random(count)) ** (-2 / 3) - 1))[:, None]
    if shape == "clumps":
        x = 1e-4 * x + chance.normal(size=(20, 3))[chance.integers(20, size=count)]
    if shape == "coincident":
        x[:count // 3] = x[:7][chance.integers(7, size=count // 3)]
    if shape == "stray":
        x[5], x[6, 1], x[7, 0], mass[8], mass[9] = [3e9, 1e7, 0], np.nan, np.inf, np.nan, 0
    if shape == "kilograms":
        x, mass = 1e11 * x, 1e28 * mass
    if shape == "signs":
        mass *= chance.choice([-1, 1], count)
    return np.c_[x, mass].astype("<f4")


def load(motes, bodies):
    columns = "".join(f"property float {name}\n" for name in ("x", "y", "z", "mass"))
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(bodies)}\n{columns}end_header\n"
    motes("load " + write("bodies.ply", header.encode() + bodies.tobytes()))


def exact_field(bodies, ids, softening):
    counts = np.isfinite(bodies).all(axis=1)
    bodies, fields = np.where(counts[:, None], bodies, 0).astype(float), []
    for i in ids:
        d = bodies[:, :3] - bodies[i, :3]
        r2 = np.einsum("ij,ij->i", d, d) + softening ** 2
        r2[i] = 0
        nearness = np.where(r2 > 0, r2, np.inf) ** -0.5
        fields.append(counts[i] * np.r_[(bodies[:, 3] * nearness ** 3) @ d, -bodies[:, 3] @ nearness])
    return np.array(fields)


def fields_of(motes, ids):
    motes("step")
    return np.array([motes(f"inspect {i}")["fields"]["field"] for i in ids])


@pytest.mark.gpu
@pytest.mark.unsanitized
def test_the_tree_meets_its_tolerance_for_every_shape_and_repeats(live):
    # A software renderer takes a second for each try, so it has few bodies and one tolerance for each shape.
    motes = live(write("a.comp", RULE), "-n", 1, "--no-fast-paths")
    if is_old_zink(motes):
        pytest.xfail("this driver stops at the memory barriers that build the tree")
    on_card = not runs_on_cpu(motes)
    count = 100_001 if on_card else 1501
    ids = np.r_[5:10, np.random.default_rng(2).choice(count, 400)]
    for number, shape in enumerate(SHAPES):
        bodies, softening = make_bodies(shape, count), 0.01 * (number % 2 == 0)
        load(motes, bodies)
        motes(f"set softening {softening}")
        exact = exact_field(bodies, ids, softening)
        left_out = ~exact.any(axis=1)
        for tolerance in TOLERANCES if on_card else [TOLERANCES[number % 3]]:
            motes(f"set tolerance {tolerance}")
            found = fields_of(motes, ids)
            assert not found[left_out].any() and left_out.any() == (shape == "stray")
            miss, size = (found - exact)[~left_out], exact[~left_out]
            errors = np.linalg.norm(miss[:, :3], axis=1) / np.linalg.norm(size[:, :3], axis=1)
            assert np.median(errors) < tolerance and np.percentile(errors, 99) < 10 * tolerance, shape
            assert shape != "sphere" or np.median(errors) > tolerance / 100, "this was the exact sum"
            assert np.median(abs(miss[:, 3] / size[:, 3])) < 3 * tolerance, shape
        if on_card or shape == "sphere":
            first = motes.state()
            motes("reset")
            motes("step %d" % (len(TOLERANCES) if on_card else 1))
            assert motes.state() == first, shape


@pytest.mark.gpu
def test_the_exact_sum_at_awkward_counts_and_after_a_neighbour_sort(live):
    motes = live(write("a.comp", RULE.replace("void update", """
        #pragma motes neighbours radius=0.5 box=2.0
        #pragma motes passes look update
        void look(inout Particle p) { for_each_neighbour(n) p.field.x += 1.0; }
        void update""")), "-n", 1)
    for count, shape in ((1, "sphere"), (2, "signs"), (127, "coincident"), (129, "stray"), (300, "coincident")):
        bodies, softening = make_bodies(shape, count), 0.1 * (count % 2)
        load(motes, bodies)
        motes(f"set softening {softening}")
        assert fields_of(motes, range(count)) == pytest.approx(
            exact_field(bodies, range(count), softening), rel=1e-4, abs=1e-5), count


def test_a_mass_may_be_a_number_or_a_uniform_and_the_pragma_may_come_and_go(live):
    plain = """struct Particle { vec3 position; vec4 field; };
        uniform float charge = 3.0;
        void spawn(inout Particle p) { p.position.x = 2.0 * float(sim.id); }
        void update(inout Particle p) { p.field = vec4(0.0); }"""
    motes = live(write("a.comp", plain), "-n", 2)
    for pragma, expected in (("mass=-2 softening=0 tolerance=0", [-0.5, 0, 0, 1]), ("mass=charge", [0.75, 0, 0, -1.5])):
        write("a.comp", f"#pragma motes far {pragma}\n" + plain.replace("vec4(0.0)", "motes_far()"))
        assert fields_of(motes, [0])[0] == pytest.approx(expected)
    motes("set simulation.loop_budget 1")
    assert "exact sum" in motes.refuses("step")
    write("a.comp", plain)
    assert not fields_of(motes, [0]).any()


@pytest.mark.parametrize("old, new, line, message", [
    ("float mass", "int mass", 3, "'mass' must be a float field"),
    ("mass=mass", "mass=position", 3, "'position' must be a float"),
    ("mass=mass", "mass=mas", 3, "did you mean 'mass'"),
    ("mass=mass", "", 3, "mass=M"),
    ("tolerance=tolerance", "tolerance=-1", 3, "mass=M"),
    ("#pragma", "//", 4, "motes_far needs `#pragma motes far"),
    ("void update", "void spawn(inout Particle p) { p.field = motes_far(); } void update", 4, "only for passes"),
])
def test_mistakes(old, new, line, message):
    said = run(write("a.comp", RULE.replace(old, new)), status=1).stderr
    assert f"a.comp:{line}: error" in said and message in said


@pytest.mark.gpu
def test_the_dead_pull_nothing(live):
    motes = live(write("a.comp", """struct Particle { vec3 position; vec4 field; };
        #pragma motes births alive=3
        #pragma motes far mass=1
        void spawn(inout Particle p) { p.position.x = float(sim.id); }
        void update(inout Particle p) { p.field = motes_far(); if (sim.id == 1u) motes_die(); }"""), "-n", 9)
    assert fields_of(motes, [0])[0] == pytest.approx([1.25, 0, 0, -1.5])
    assert fields_of(motes, [0])[0] == pytest.approx([0.25, 0, 0, -0.5])


FLOAT = np.finfo(np.float32)


def check_at_any_scale(motes, bodies, softening, tolerance, sample=slice(None)):
    """Steps once. The field must be right if floats can hold it, and an error if not. Returns which it was."""
    bodies, softening = bodies.astype("<f4"), np.float32(softening)
    load(motes, bodies)
    motes(f"set softening {softening:.9g}")
    motes(f"set tolerance {tolerance}")
    exact = exact_field(bodies, np.arange(len(bodies))[sample], float(softening))
    sizes = np.c_[abs(exact[:, :3]).max(axis=1), abs(exact[:, 3])]
    too_large, too_small = sizes.max() > FLOAT.max, sizes[sizes > 0].min() < FLOAT.tiny
    if too_large or too_small:
        said = motes.refuses("step")
        assert (too_large and "too large for a float" in said) or (too_small and "too small for a float" in said)
        return False
    motes("step")
    motes("save field.npy")
    miss = abs(np.load("field.npy")["field"][sample] - exact)
    # Below the least normal float, one component of a pull may be flushed to 0.
    errors = (np.c_[miss[:, :3].max(axis=1), miss[:, 3]] - FLOAT.tiny) / np.where(sizes > 0, sizes, FLOAT.tiny)
    if tolerance:
        assert np.median(errors) < tolerance and np.percentile(errors, 99) < 10 * tolerance and errors.max() < 0.1
    else:
        assert errors.max() < 1e-4
    return True


def open_for_tolerance(live, tolerance):
    """Returns a motes, and a count for which it uses the tree if there is a tolerance."""
    motes = live(write("a.comp", RULE), "-n", 1, "--no-fast-paths")
    if tolerance and is_old_zink(motes):
        pytest.xfail("this driver stops at the memory barriers that build the tree")
    return motes, 40 if not tolerance else 200 if runs_on_cpu(motes) else 1000


@pytest.mark.gpu
@pytest.mark.unsanitized
@pytest.mark.parametrize("tolerance", [0, 0.001])
def test_lengths_masses_and_softening_each_span_60_orders_of_magnitude(live, tolerance):
    motes, count = open_for_tolerance(live, tolerance)
    chance, held = np.random.default_rng(23), []
    for _ in range(30 if tolerance and runs_on_cpu(motes) else 80):
        length, mass, softening = 10.0 ** chance.uniform(-30, 30, 3)
        softening = chance.choice([0, 0.01 * length, softening])
        bodies = np.c_[length * chance.normal(size=(count, 3)), mass * chance.uniform(0.5, 1, count)]
        held.append(check_at_any_scale(motes, bodies, softening, tolerance))
    assert held.count(True) > len(held) / 3 and held.count(False) > len(held) / 10


@pytest.mark.gpu
@pytest.mark.unsanitized
@pytest.mark.parametrize("tolerance", [0, 0.001])
def test_one_scene_may_mix_scales(live, tolerance):
    motes, count = open_for_tolerance(live, tolerance)
    chance, held = np.random.default_rng(24), []
    for _ in range(20 if tolerance and runs_on_cpu(motes) else 40):
        # Clumps within clumps about the origin, each with a mass of about its size to some power.
        lengths = 10.0 ** chance.choice(chance.uniform(-30, 30, 4), count)
        masses = lengths ** chance.choice([0, 1, 1.2]) * 10.0 ** chance.uniform(chance.choice([-1, -25]), 0, count)
        bodies = np.c_[lengths[:, None] * chance.normal(size=(count, 3)), masses * (masses > 1e-36)]
        bodies[1, :3] = bodies[0, :3]
        softening = chance.choice([0, 0.1, 1000]) * chance.choice(lengths)
        held.append(check_at_any_scale(motes, bodies, softening, tolerance))
    assert held.count(True) > len(held) / 3


@pytest.mark.gpu
@pytest.mark.unsanitized
def test_a_light_cluster_far_from_a_heavy_body_feels_all_of_its_own_pull(live):
    motes, _ = open_for_tolerance(live, 0.001)
    for distance, mass in ((1e5, 1e7), (1e12, 1e20)):
        bodies = make_bodies("sphere", 1000)
        bodies[0] = [distance, 0, 0, mass]
        assert check_at_any_scale(motes, bodies, 0, 0.001)


@pytest.mark.gpu
def test_pairs_at_the_limits_of_floats(live):
    motes, _ = open_for_tolerance(live, 0)
    for bodies, softening, is_held in [
        ([[0, 0, 0, 1e-28], [1e-15, 0, 0, 1e-28], [0, 2.5e20, 0, 1e31], [0, 3e20, 0, 1e20]], 0, True),
        ([[1e30, 1e-30, 0, 1e-30], [1e30, 2e-30, 0, 1e-30]], 0, True),
        ([[1, 0, 0, 1], [1, 1e-30, 0, 1]], 0.5, True),
        ([[0, 0, 0, 1e38], [1e37, 0, 0, 1e38]], 0, True),
        ([[0, 0, 0, 1], [0, 0, 0, 2]], 1e-30, True),
        ([[3e38, 0, 0, 3e38], [-3e38, 0, 0, 3e38]], 0, False),
        ([[0, 0, 0, 1], [1e-20, 0, 0, 1]], 0, False),
    ]:
        assert check_at_any_scale(motes, np.array(bodies), softening, 0) == is_held, bodies


@pytest.mark.gpu
@pytest.mark.unsanitized
def test_a_star_among_dust_and_a_distant_stray_do_not_cost_all_pairs(live):
    motes = live(write("a.comp", RULE), "-n", 1, "--no-fast-paths")
    if is_old_zink(motes):
        pytest.xfail("this driver stops at the memory barriers that build the tree")
    count = 600 if runs_on_cpu(motes) else 200_000  # On a card, too many to sum again.
    dust, cluster = make_bodies("disc", count) * [1e11, 1e11, 1e11, 1e-12], make_bodies("sphere", count)
    dust[0], cluster[0, 0] = [0, 0, 0, 2e30], 1e18
    for bodies in (dust, cluster):
        assert check_at_any_scale(motes, bodies, 0, 0.001, slice(0, None, count // 200))
    if not runs_on_cpu(motes):
        cluster[0] = [1e30, 0, 0, 1e30]
        cluster[1:, 3] *= 1e24
        load(motes, cluster * np.float32([1e-6, 1e-6, 1e-6, 1]))
        assert "too many orders of magnitude" in motes.refuses("step")


@pytest.mark.gpu
def test_softened_bodies_may_settle_on_the_origin(live):
    motes = live(write("a.comp", RULE.replace("motes_far();", "motes_far(); p.position *= 0.1;")
                       + "void spawn(inout Particle p) { p.position.x = float(sim.id); p.mass = 0.1; }"),
                 "-n", 3, "--set", "softening=2")
    motes("step 50")
    assert motes("inspect 0")["fields"]["field"] == pytest.approx([0, 0, 0, -0.1])


@pytest.mark.parametrize("count", [1, 40])
def test_unsoftened_bodies_that_are_all_at_the_origin_feel_nothing(live, count):
    motes = live(write("a.comp", RULE + "void spawn(inout Particle p) { p.mass = 0.1; }"), "-n", count,
                 "--set", "softening=0")
    motes("step")
    assert motes("inspect 0")["fields"]["field"] == [0, 0, 0, 0]


def test_a_number_in_the_pragma_must_fit_a_float():
    said = run(write("a.comp", RULE.replace("mass=mass", "mass=1e-50")), "-n", 2, "--steps", 1, status=1).stderr
    assert "a.comp:3: error" in said and "too small for a float" in said
