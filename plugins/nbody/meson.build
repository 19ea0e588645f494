shared_module('nbody', 'nbody.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'nbody')
install_data('nbody.comp', install_dir: plugin_dir / 'nbody')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('nbody.comp'), meson.current_build_dir(), check: true)
