run_sources = files(
  'autosave.c', 'autosave_folder.c', 'bindings.c', 'change.c', 'hearing.c', 'keyframes.c',
  'loaded_points.c', 'log.c', 'mesh_volume.c', 'open.c', 'outputs.c', 'parameter_files.c',
  'picture_texture.c', 'pictures.c', 'plan.c', 'presets.c',
  'recovery.c', 'recording.c', 'reload.c', 'run.c',
  'save.c', 'saved_run.c', 'scene.c', 'score.c', 'score_drive.c', 'settings.c', 'undo.c',
  'saved_scene.c',
  'sizes.c',
  'updates.c',
)
