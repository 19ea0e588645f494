formats += {'numpy': ['npy', files('numpy.c', 'npy_read.c', 'npy_write.c'), []]}

libzip = dependency('libzip', required: false)
if libzip.found()
  formats += {'npz': ['npz', files('npz.c', 'npy_read.c'), libzip]}
else
  left_out_plugins += {'.npz': 'npz'}
endif
