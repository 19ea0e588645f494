part = {
  'sources': files('service.c'),
  'needs': ['inputs'],
  'provides': ['live pictures'],
}
