shared_module('settle', 'settle.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'settle')
install_data('settle.comp', install_dir: plugin_dir / 'settle')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('settle.comp'), meson.current_build_dir(), check: true)
