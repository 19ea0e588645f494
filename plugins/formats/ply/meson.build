formats += {'ply': ['ply', files('ply.c', 'ply_read.c', 'ply_write.c'), []]}
