"""Compiles every program of every bundled behaviour for GPUs that this machine lacks.

    python3 tools/drivers/compile_all.py navi21 renoir tgl

Mesa's real driver runs over a "shim", a library that stands in for the kernel's driver. So the compiler and
the limits are those of the card, but nothing executes. tools/debian13 provides the shims and runs this.
MOTES names the program; by default it is the one in build/.
"""

import argparse
import ctypes
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOTES = os.path.abspath(os.environ.get("MOTES", Path(__file__).resolve().parents[2] / "build/motes"))
AMD, INTEL = "libamdgpu_noop_drm_shim.so", "libintel_noop_drm_shim.so"
# For each GPU, a word of its renderer's name, and the environment that summons it.
GPUS = {
    "navi21": ("navi21", {"LD_PRELOAD": AMD, "AMDGPU_GPU_ID": "navi21"}),
    "renoir": ("renoir", {"LD_PRELOAD": AMD, "AMDGPU_GPU_ID": "renoir"}),
    # No copy executes, so a reused buffer would hand motes old bytes, which it might read as a fault.
    "tgl": ("TGL", {"LD_PRELOAD": INTEL, "INTEL_STUB_GPU_PLATFORM": "tgl", "bo_reuse": "0", "MESA_DEBUG": "silent"}),
}
# motes compiles some programs only when they are first used, so this uses each.
COMMANDS = ["step 2", "save glow.png", "pick 8 8", "set render.look solid", "save solid.png",
            "set render.look surface", "set render.aperture 0.1", "save surface.png",
            "set render.look glow", "set render.renderer points", "save points.png", "resources"]
WAYS: list[list[str]] = [[], ["--no-fast-paths"]]
# The notices of motes, and a shim saying that it was asked something it has no answer for.
HARMLESS = re.compile(r"motes:|DRM_IOCTL_\w+: unhandled|Unknown (drm_i915|DRM_IOCTL)")
LIMITS = {"largest storage block": 0x90DE, "storage blocks in a compute shader": 0x90DB,
          "shared memory": 0x8262, "work group size": 0x90EB, "largest texture": 0x0D33}
EXTENSION_WORDS = ("robust", "memory_info", "meminfo", "parallel", "int64", "fp64", "subgroup", "ballot")


def describe_driver() -> None:
    """Prints what the driver that this process finds says of itself."""
    sdl = ctypes.CDLL("libSDL2-2.0.so.0")
    sdl.SDL_CreateWindow.restype = sdl.SDL_GL_CreateContext.restype = ctypes.c_void_p
    video, opengl, major_version, profile_mask, core_profile = 0x20, 2, 17, 21, 1
    sdl.SDL_Init(video)
    sdl.SDL_GL_SetAttribute(major_version, 4)
    sdl.SDL_GL_SetAttribute(profile_mask, core_profile)
    if not sdl.SDL_GL_CreateContext(ctypes.c_void_p(sdl.SDL_CreateWindow(b"", 0, 0, 16, 16, opengl))):
        sys.exit("the driver gives no OpenGL 4 context")
    gl = ctypes.CDLL("libGL.so.1")
    gl.glGetStringi.restype = ctypes.c_char_p

    def number(name: int) -> int:
        value = ctypes.c_int64()
        gl.glGetInteger64v(name, ctypes.byref(value))
        return value.value

    for label, name in LIMITS.items():
        print(f"  {label}: {number(name):,}")
    gl_extensions, gl_num_extensions = 0x1F03, 0x821D
    extensions = [gl.glGetStringi(gl_extensions, i).decode() for i in range(number(gl_num_extensions))]
    print("  extensions:", *(name for name in extensions if any(word in name for word in EXTENSION_WORDS)))


def drive(arguments: list[str], commands: list[str], environment: dict[str, str]) -> tuple[str, list[str], int]:
    """Runs motes. Returns its last reply, whatever went wrong, and how many programs it linked."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [MOTES, *arguments, "--size", "64x64", "--headless", "--commands", "-"], input="\n".join(commands) + "\n",
            env={**environment, "MESA_SHADER_CAPTURE_PATH": folder, "XDG_CONFIG_HOME": folder},
            cwd=folder, capture_output=True, text=True, errors="replace")
        programs = len(list(Path(folder).glob("*.shader_test")))
    lines = done.stdout.splitlines()
    replies = [json.loads(line) for line in lines]
    problems = [f"{command}: {reply['error']}" for command, reply in zip(commands, replies) if not reply["ok"]]
    problems += [f"{reply['gl_errors']} OpenGL errors" for reply in replies if reply.get("gl_errors")]
    # When the driver's own back end fails, it only prints. The program still links.
    problems += [line for line in done.stderr.splitlines() if done.returncode or not HARMLESS.match(line)]
    if done.returncode or len(replies) != len(commands):
        problems.append(f"motes ended with status {done.returncode} after {len(replies)} commands")
    return lines[-1] if lines else "{}", problems, programs


def compile_for(gpu: str, behaviours: list[str]) -> bool:
    word, variables = GPUS[gpu]
    with tempfile.TemporaryDirectory() as cache:
        # In a new cache, so that each program is compiled once, and none is left over from another run.
        environment = {**os.environ, **variables, "SDL_VIDEODRIVER": "offscreen", "MESA_SHADER_CACHE_DIR": cache,
                       "XDG_CACHE_HOME": os.devnull}
        reply, problems, _ = drive([behaviours[0], "-n", "1"], ["resources"], environment)
        resources = json.loads(reply)
        if word not in resources.get("gpu", ""):
            print(f"{gpu}: FAILED: its shim was not used, and the driver is {resources.get('gpu')}",
                  *problems, sep="\n  ")
            return False
        free = resources["free_bytes"]
        print(f"{gpu}: {resources['gpu']}\n  OpenGL {resources['driver']}\n  free memory, as motes judges it:",
              f"{free / 2**20:,.0f} MiB" if free < 2**63 else "unknown", flush=True)
        described = subprocess.run([sys.executable, __file__, "--describe"], env=environment,
                                   stderr=subprocess.PIPE, text=True)
        ok = described.returncode == 0
        if not ok:
            print(described.stderr)
        for name in behaviours:
            for options in WAYS:
                start = time.monotonic()
                _, problems, programs = drive([name, "-n", "4096", "--log", "log.csv", *options], COMMANDS, environment)
                print(f"  {' '.join([name, *options]):28} {'FAILED' if problems else 'ok':6} {programs:3} programs "
                      f"{time.monotonic() - start:5.1f} s", *problems, sep="\n    ", flush=True)
                ok &= not problems
    return ok


def main() -> None:
    if sys.argv[1:] == ["--describe"]:  # A shim must be loaded as a process starts.
        return describe_driver()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gpus", nargs="+", choices=GPUS)
    gpus = parser.parse_args().gpus
    behaviours = re.findall(r"^\S+", subprocess.check_output([MOTES, "list"], text=True), re.M)
    results = [compile_for(gpu, behaviours) for gpu in gpus]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
