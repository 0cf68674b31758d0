// The one project header that a chapter includes.
#pragma once

#include "app/app.hpp"
#include "app/exit_status.hpp"
#include "app/picture_view.hpp"
#include "app/race.hpp"
#include "app/report.hpp"
#include "base/error.hpp"
#include "base/platform.hpp"
#include "base/progress.hpp"
#include "base/sealed.hpp"
#include "base/statistics.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/workers.hpp"
#include "compile/fullscreen.hpp"
#include "gpu/binary_file.hpp"
#include "gpu/compiler.hpp"
#include "gpu/descriptors.hpp"
#include "gpu/pipeline_library.hpp"
#include "gpu/timer.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

// CMake compiles the sources once, as a library. Without it they come along here, so that one
// compiler line builds a program of one file.
#ifndef VKMINI_COMPILED
#include "sources.hpp"
#endif
