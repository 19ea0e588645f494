shared_module('attractors', 'attractors.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'attractors')
install_data('attractors.comp', install_dir: plugin_dir / 'attractors')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('attractors.comp'), meson.current_build_dir(), check: true)
