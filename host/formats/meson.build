core_sources += files(
  'conversion.c',
  'format_file.c',
  'formats.c',
  'image.c',
  'picture.c',
  'png_write.c',
  'rows.c',
)
