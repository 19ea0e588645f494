part = {
  'sources': files(
    'answers.c',
    'diagnostics.c',
    'documents.c',
    'names.c',
    'protocol.c',
    'service.c',
  ),
  'provides': ['`motes lsp`'],
}
