shared_module('fluid', 'fluid.c', name_prefix: '', dependencies: motes_plugin,
              gnu_symbol_visibility: 'hidden', install: true, install_dir: plugin_dir / 'fluid')
install_data('fluid.comp', install_dir: plugin_dir / 'fluid')
# A link, not a copy, so that motes watches the source.
run_command('ln', '-sf', files('fluid.comp'), meson.current_build_dir(), check: true)
