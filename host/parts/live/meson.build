part = {
  'sources': files('service.c'),
  'needs': ['inputs', 'samplers'],
  'provides': ['live pictures'],
}
