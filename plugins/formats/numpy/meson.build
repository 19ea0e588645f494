formats += {'numpy': ['npy', files('numpy.c', 'npy_read.c', 'npy_write.c'), []]}
