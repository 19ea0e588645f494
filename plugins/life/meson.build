shared_module('life', 'life.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'life')
install_data('life.comp', install_dir: plugin_dir / 'life')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('life.comp'), meson.current_build_dir(), check: true)
