"""The shader library, evaluated on the GPU at points that the tests choose."""

import numpy as np
import pytest

from harness import read_csv, run, write, write_csv

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]


def evaluate(library, points, velocities=None, prepare="", **results):
    """Each result is a GLSL expression of `x` and `v`, and comes back as three columns."""
    fields = "".join(f"vec3 {name}; " for name in results)
    body = "".join(f"p.{name} = vec3({code}); " for name, code in results.items())
    write("probe.comp", f"""
        #include <motes/{library}.glsl>
        struct Particle {{ vec3 position; vec3 velocity; {fields} }};
        void update(inout Particle p) {{ vec3 x = p.position, v = p.velocity; {prepare} {body} }}
    """)
    velocities = np.zeros_like(points) if velocities is None else velocities
    write_csv("in.csv", "x,y,z,vx,vy,vz", np.hstack([points, velocities]))
    run("probe.comp", "--load", "in.csv", "--steps", 1, "--save", "out.csv")
    return read_csv("out.csv")


def scatter(count, reach):
    return np.random.default_rng(count).uniform(-reach, reach, (count, 3))


def length(vectors):
    return np.linalg.norm(vectors, axis=1)


def test_vectors_of_any_size_normalise():
    points = np.vstack([scatter(67, 1) * np.logspace(-28, 38, 67)[:, None], [[3e38, -3e38, 0]],
                        np.zeros(3)])
    out = evaluate("vector", points, unit="safe_normalize(x)", plane="safe_normalize(x.xy), 0",
                   limited="limit_length(x, 2.0)", nothing="limit_length(x, 0.0)")
    x = out["position"][:-1]
    assert out["unit"][:-1] == pytest.approx(x / length(x)[:, None], abs=1e-5)
    assert length(out["plane"][:-1]) == pytest.approx(1, abs=1e-5)
    assert out["limited"][:-1] == pytest.approx(x * np.minimum(2 / length(x), 1)[:, None], rel=1e-5)
    assert length(out["nothing"]).max() < 1e-18
    assert not any(out[name][-1].any() for name in ("unit", "plane", "limited"))


BOUNDS = np.array([1, 0.5, 2])


def test_wrap_moves_by_whole_boxes_and_soft_walls_push_in():
    out = evaluate("bounds", np.vstack([scatter(300, 2), scatter(200, 50)]),
                   wrapped="wrap(x, vec3(1, 0.5, 2))", sheet="wrap(x, vec3(1, 0.5, 0))",
                   push="soft_walls(x, vec3(1, 0.5, 2), 0.25)")
    x = out["position"]
    assert out["wrapped"] == pytest.approx((x + BOUNDS) % (2 * BOUNDS) - BOUNDS, abs=1e-5)
    assert (out["wrapped"] == x)[abs(x) < BOUNDS].all()
    assert (out["sheet"] == out["wrapped"] * [1, 1, 0]).all()
    depth = np.maximum(abs(x) - (BOUNDS - 0.25), 0) / 0.25
    assert out["push"] == pytest.approx(-np.sign(x) * depth ** 2, rel=1e-4, abs=1e-5)


def test_bounce_is_one_reflection_after_another_at_any_speed():
    points = np.vstack([scatter(300, 2), scatter(200, 30), scatter(20, 1e30), [BOUNDS, -BOUNDS]])
    kinds = {"perfect": 1, "damped": 0.5, "dead": 0}
    prepare = "".join(f"vec3 {k}_at = x, {k}_v = v; bounce({k}_at, {k}_v, vec3(1, 0.5, 2), {r:.1f});"
                      for k, r in kinds.items())
    out = evaluate("bounds", points, scatter(len(points), 5), prepare + "bounce(x, v, vec3(0), 1.0);",
                   place="perfect_at", pinned="x", **{k: k + "_v" for k in kinds})
    assert (abs(out["place"]) <= BOUNDS).all() and not out["pinned"].any()
    assert (abs(out["perfect"]) == abs(out["velocity"])).all()

    near = length(points) < 100
    x, walls = out["position"][near], np.zeros((near.sum(), 3))
    while (outside := abs(x) > BOUNDS).any():
        x = np.where(outside, 2 * np.sign(x) * BOUNDS - x, x)
        walls += outside
    assert out["place"][near] == pytest.approx(x, abs=1e-5)
    for kind, restitution in kinds.items():
        expected = out["velocity"][near] * (-restitution) ** walls
        assert out[kind][near] == pytest.approx(expected, rel=1e-4, abs=1e-12)


def test_noise_is_smooth_and_its_curl_has_no_divergence():
    points, step = np.round(scatter(1500, 40) * 256) / 256, 1 / 256
    points[:100] = np.round(points[:100])  # Where cells meet.
    shifts = np.vstack([np.zeros(3), step * np.eye(3), -step * np.eye(3)])
    out = evaluate("noise", np.vstack([points + shift for shift in shifts]),
                   value="noise(x)", curl="curl_noise(x)", hashed="hash(ivec3(round(x)))")
    value, curl = out["value"][:, 0].reshape(7, -1), out["curl"].reshape(7, -1, 3)
    assert abs(value).max() < 1 and abs(value.mean()) < 0.03 and 0.15 < value.std() < 0.4
    assert abs(value[1:] - value[0]).max() < 4 * step

    stretch = np.array([curl[1 + c, :, c] - curl[4 + c, :, c] for c in range(3)]) / (2 * step)
    assert stretch.std() > 1 and abs(stretch.sum(axis=0)).max() < 0.02
    assert 0.7 < length(curl[0]).mean() < 1.4 and abs(curl[0].mean(axis=0)).max() < 0.08

    hashed = out["hashed"][:1500, 0]
    assert abs(np.sort(hashed) - np.linspace(0, 1, 1500)).max() < 0.05


def oklab(rgb):
    """The way back, by the matrices that define the space."""
    cones = np.cbrt(rgb @ np.array([[0.4122215, 0.5363325, 0.0514460],
                                    [0.2119035, 0.6806995, 0.1073970],
                                    [0.0883025, 0.2817188, 0.6299787]]).T)
    return cones @ np.array([[0.2104543, 0.7936178, -0.0040720],
                             [1.9779985, -2.4285922, 0.4505937],
                             [0.0259040, 0.7827718, -0.8086758]]).T


def test_palettes_are_even_to_the_eye_and_fit_a_screen():
    t = np.append(np.linspace(0, 1, 41), [-7, 7])
    out = evaluate("color", np.outer(t, [1, 1, 1]), grey="oklch(x.x, 0.0, 0.3)",
                   red="oklch(0.62796, 0.25768, 29.234 / 360.0)", wheel="palette_wheel(x.x)",
                   fire="palette_fire(x.x)", ocean="palette_ocean(x.x)",
                   cold="palette_diverging(-x.x)", hot="palette_diverging(x.x)")
    assert out["grey"][:41] == pytest.approx(np.outer(t[:41] ** 3, [1, 1, 1]), abs=1e-5)
    assert out["red"][0] == pytest.approx([1, 0, 0], abs=1e-3)
    for name in ("wheel", "fire", "ocean", "cold", "hot"):
        assert 0 <= out[name].min() and out[name].max() <= 1, name
        lightness = oklab(out[name][:41])[:, 0]
        assert lightness == pytest.approx(np.linspace(*lightness[[0, -1]], 41), abs=0.005), name
        assert out[name][42] == pytest.approx(out[name][40], abs=1e-5), name
    for name in ("fire", "ocean"):
        assert out[name][41] == pytest.approx(out[name][0]) and np.ptp(oklab(out[name])[:, 0]) > 0.7
    assert length(oklab(out["wheel"])[:, 1:]) == pytest.approx(0.125, abs=1e-3)
    assert out["cold"][40].argmax() == 2 and out["hot"][40].argmax() == 0


def test_random_numbers_have_their_distributions():
    out = evaluate("random", np.zeros((4000, 3)), even="random3()", ball="random_in_ball()",
                   normal="random_normal(), random_normal(), 0", direction="random_direction()")
    line = np.linspace(0, 1, 4000)
    for even in (*out["even"].T, length(out["ball"]) ** 3, *(0.5 + 0.5 * out["direction"].T)):
        assert abs(np.sort(even) - line).max() < 0.035
    assert length(out["direction"]) == pytest.approx(1, abs=1e-3)
    assert np.cov(out["normal"][:, :2].T) == pytest.approx(np.eye(2), abs=0.08)


def test_random_vectors_are_the_single_numbers_in_order():
    points, three = np.zeros((50, 3)), "random1(), random1(), random1()"
    single = evaluate("random", points, first=three, second=three, third=three, fourth=three)
    vectors = evaluate("random", points, prepare="vec2 a = random2(); vec4 b = random4();",
                       first="a, b.x", second="b.yzw", third="random3()", fourth=three)
    for name in ("first", "second", "third", "fourth"):
        assert np.array_equal(single[name], vectors[name]), name


def test_pow_evaluates_its_argument_once():
    """NVIDIA's own would draw a random number for each factor."""
    results = evaluate("random", scatter(4000, 1), prepare="float calls = 0.0; const int FOUR = int(pow(2.0, 2.0));",
                       square="pow(random3(), vec3(2.0))", cube="pow(random1(), 3), pow(random2(), vec2(3.0))",
                       negative="pow(random1() - 1.0, 2.0)", unused="pow(++calls, 0.0)",
                       counted="pow(++calls, 2.0), calls, float[FOUR](1.0, 2.0, 3.0, 4.0)[3]")
    assert results["square"].mean(axis=0) == pytest.approx([1 / 3] * 3, abs=0.02)
    assert results["cube"].mean(axis=0) == pytest.approx([1 / 4] * 3, abs=0.02)
    assert results["negative"].mean() == pytest.approx(1 / 3, abs=0.02)
    assert np.allclose(results["counted"], (4, 2, 4))
