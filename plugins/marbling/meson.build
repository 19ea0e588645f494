shared_module('marbling', 'marbling.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'marbling')
install_data('marbling.comp', install_dir: plugin_dir / 'marbling')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('marbling.comp'), meson.current_build_dir(), check: true)
