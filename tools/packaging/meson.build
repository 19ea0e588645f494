pc_dir = get_option('datadir') / 'pkgconfig'
up = run_command(relative_to, prefix / pc_dir, prefix, check: true).stdout().strip()
configure_file(
  input: 'motes.pc.in',
  output: 'motes.pc',
  configuration: {'UP': up, 'INCLUDE': '${prefix}' / get_option('includedir'),
                  'PLUGINS': '${prefix}' / plugin_dir, 'VERSION': meson.project_version()},
  install_dir: pc_dir,
)

custom_target(
  'manual',
  input: 'motes.1.in',
  output: 'motes.1',
  command: [find_program('manual.py'), motes, '@INPUT@', meson.project_version()],
  depends: bundled_plugins,
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

install_data('motes.bash', rename: 'motes', install_dir: get_option('datadir') / 'bash-completion/completions')

install_data('motes.desktop', install_dir: get_option('datadir') / 'applications')
install_data('motes.svg', install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
install_data('motes.xml', install_dir: get_option('datadir') / 'mime/packages')

manual_dir = get_option('datadir') / 'doc/motes'
install_data('../../README.md', '../../CHANGELOG.md', install_dir: manual_dir)
install_subdir('../../docs', install_dir: manual_dir)

# The module goes where this system's Python looks under the prefix, or else where any Python would.
python_dir = run_command(find_program('/usr/bin/python3', 'python3'), '-c', '''
import site, sys, sysconfig
found = [path for path in site.getsitepackages() if path.startswith(sys.argv[1] + "/lib")]
print(found[0] if found else sysconfig.get_path("purelib", "posix_prefix", {"base": sys.argv[1]}))
''', prefix, check: true).stdout().strip()
install_data('../../python/motes.py', install_dir: python_dir)
