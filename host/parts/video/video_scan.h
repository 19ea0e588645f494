#pragma once

#include "parts/ffmpeg/video_scan.h"
