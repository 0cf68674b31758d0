// Every source of the library. CMake reads this list, and the one-line build includes it.
#pragma once

#include "app/app.cpp"
#include "app/exit_status.cpp"
#include "app/flags.cpp"
#include "app/frame.cpp"
#include "base/bytes.cpp"
#include "base/files.cpp"
#include "base/image.cpp"
#include "base/ppm.cpp"
#include "base/sealed.cpp"
#include "base/text.cpp"
#include "base/workers.cpp"
#include "gpu/cache_file.cpp"
#include "gpu/descriptors.cpp"
#include "gpu/features.cpp"
#include "gpu/graphics_defaults.cpp"
#include "gpu/instance.cpp"
#include "gpu/resources.cpp"
#include "gpu/vk.cpp"
#include "spirv/glsl.cpp"
#include "spirv/spirv_cache.cpp"
#include "spirv/stage.cpp"
#include "target/headless.cpp"
#include "target/presenter.cpp"
#include "target/swapchain.cpp"
#include "target/window.cpp"

#ifdef VKMINI_PNG
#include "base/png.cpp"
#endif
