formats += {'video': ['mp4 webm mov gif avi m4v mkv mpg ogv aac aiff flac m4a mp3 ogg opus wav',
                      files('video.c', 'color.c', 'read.c', 'sound.c', 'write.c'), []]}
