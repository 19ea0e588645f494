"""Ways to make Mesa, on a machine with no GPU, behave more like a real card: `pytest --driver NAME`."""

import os

from harness import ROOT

# With a name that told nothing, motes would judge the card by the memory that it reports, which varies in Mesa 25.
FAKE_NAME = "fake Intel"
# The environment for each. They can be combined.
DRIVERS = {
    # motes knows a software renderer by its name. Under another, it takes the paths meant for hardware.
    "fake": {
        "force_gl_renderer": FAKE_NAME,
        "MESA_DEBUG": "silent",  # Or Mesa prints that an option was overridden.
        "ASAN_OPTIONS": "detect_leaks=0",  # Mesa leaks its copy of the name.
    },
    # OpenGL over Vulkan: a second compiler, and work that runs while the program goes on.
    "zink": {
        "GALLIUM_DRIVER": "zink",
        "LIBGL_ALWAYS_SOFTWARE": "1",
        # On a CPU, zink compiles the values of uniforms into a shader, and then runs it with stale ones.
        "ZINK_INLINE_UNIFORMS": "0",
        # Mesa 25 crashes on a shader that was cached without that setting.
        "MESA_SHADER_CACHE_DIR": str(ROOT / "build-zink-cache"),
        "MALLOC_PERTURB_": "85",  # New memory is then not zero, as it need not be on a card.
        "NODEVICE_SELECT": "1",  # Or Vulkan's layer for choosing a device prints that there is no desktop.
    },
}


def without_program_cache(environment):
    """A program that motes finds in its own cache never reaches Mesa as source. Mesa's cache stays on."""
    return {"MESA_SHADER_CACHE_DIR": os.path.expanduser("~/.cache"), **environment, "XDG_CACHE_HOME": os.devnull}


def runs_on_cpu(motes):
    """Whether llvmpipe does the work, under whatever name. A test of millions of particles asks this."""
    name = motes("resources")["gpu"]
    return "llvmpipe" in name or name == FAKE_NAME


def is_old_zink(motes):
    """Whether this is the zink of Mesa 22, which misses a change of buffer if a program's last block has none.
    On the CPU, it also takes a memory barrier for one that the whole work group must reach."""
    return os.environ.get("GALLIUM_DRIVER") == "zink" and "Mesa 22." in motes("resources")["driver"]
