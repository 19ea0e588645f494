// Which of EGL's devices a headless run may use. A cluster's scheduler gives a job its cards by
// setting CUDA_VISIBLE_DEVICES, and EGL lists and opens the others all the same.
#pragma once

enum { MOST_DEVICES = 32 };

typedef struct {
    int indices[MOST_DEVICES]; // Into EGL's list.
    int count;
} DeviceList;

// The NVIDIA cards that CUDA_VISIBLE_DEVICES names, in its order, and then the devices of others.
DeviceList devices_visible(void);
