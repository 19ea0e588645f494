// Leaves the dead out of a store whose rows may die, as Store.lives says.
#pragma once

#include "state/store.h"

// Makes the store follow these lives from now on, or with null none.
void living_follow(Store *store, Store *lives);
// For a kernel that includes shaders/state/living.glsl.
void living_bind(const Store *store, Program *program);
// These wait for the GPU.
bool living_has(Store *store, uint32_t id);
// The rows that are alive, with their ids. Valid while the store is. Free them with living_free.
Rows living_rows(Store *store);
void living_free(Rows *rows);
