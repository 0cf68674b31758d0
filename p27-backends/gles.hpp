// Enough OpenGL ES to draw one fragment shader into a tile.
#pragma once

#include "vkmini.hpp"

struct Gles {
    virtual ~Gles() = default;
    // What glGetString gives.
    virtual std::string version() const = 0;
    virtual std::string renderer() const = 0;
    virtual std::string extensions() const = 0;

    /// With `decal`, the source's sampler clamps to a border.
    virtual void setInputs(const vkmini::Image& source, const vkmini::Image& backdrop,
                           bool decal) = 0;
    virtual vkmini::Image draw(const std::string& fragment) const = 0;

    bool isEs2() const { return version().starts_with("OpenGL ES 2"); }
};

#if __has_include(<EGL/egl.h>) && __has_include(<GLES2/gl2.h>)
#include "egl_context.hpp"
constexpr bool kHasGles = true;
inline std::unique_ptr<Gles> openGles() {
    return std::make_unique<EglContext>();
}
#else
constexpr bool kHasGles = false;
inline std::unique_ptr<Gles> openGles() {
    throw vkmini::Error("this was built without OpenGL ES; use --backend vulkan");
}
#endif
