part = {
  'sources': files(
    'births.c',
    'feature.c',
    'lives.c',
  ),
  'provides': ['#pragma motes births', 'motes_emit', 'motes_die', 'motes_child', 'motes_alive', 'motes_serial'],
}
