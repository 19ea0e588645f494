openexr = dependency('OpenEXR', version: '>= 3.1.3', required: get_option('pictures'), include_type: 'system')
if openexr.found() and add_languages('cpp', required: get_option('pictures'), native: false)
  formats += {'exr': ['exr', files('exr.cpp', 'exr_write.c'), [openexr, isal]]}
else
  left_out_plugins += {'.exr': 'pictures'}
endif
