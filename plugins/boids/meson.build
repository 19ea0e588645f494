shared_module('boids', 'boids.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'boids')
install_data('boids.comp', install_dir: plugin_dir / 'boids')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('boids.comp'), meson.current_build_dir(), check: true)
