core_sources += files(
  'formats.c',
  'image.c',
  'picture.c',
  'png_write.c',
  'rows.c',
)
