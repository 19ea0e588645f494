app_sources = files('change.c', 'commands.c', 'draft.c', 'headless.c', 'list.c', 'open.c', 'options.c',
                    'outputs.c', 'pacer.c', 'queries.c', 'reload.c', 'remote.c', 'save.c', 'saved_run.c',
                    'scene.c', 'session.c', 'settings.c', 'cloud.c', 'journal.c', 'log.c')
