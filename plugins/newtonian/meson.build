shared_module('newtonian', 'newtonian.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'newtonian')
install_data('newtonian.comp', install_dir: plugin_dir / 'newtonian')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('newtonian.comp'), meson.current_build_dir(), check: true)
