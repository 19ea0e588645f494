core_sources += files(
  'conversion.c',
  'format_file.c',
  'formats.c',
  'image.c',
  'png_write.c',
  'rows.c',
)
