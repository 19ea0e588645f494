shared_module('waves', 'waves.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'waves')
install_data('waves.comp', install_dir: plugin_dir / 'waves')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('waves.comp'), meson.current_build_dir(), check: true)
