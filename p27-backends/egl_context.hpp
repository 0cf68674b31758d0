// Gles on surfaceless EGL, which needs no window and no display. gles.hpp includes it.
#pragma once

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

/// Everything that it makes goes with the context.
class EglContext : public Gles {
public:
    /// Takes ES 3 where there is one, else ES 2.
    EglContext()
        : display_(
              eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)) {
        if (eglInitialize(display_.get(), nullptr, nullptr) == EGL_TRUE &&
            eglBindAPI(EGL_OPENGL_ES_API) == EGL_TRUE) {
            for (const EGLint major : {3, 2}) {
                const std::array<EGLint, 3> attributes{EGL_CONTEXT_MAJOR_VERSION, major, EGL_NONE};
                EGLContext context = eglCreateContext(display_.get(), EGL_NO_CONFIG_KHR,
                                                      EGL_NO_CONTEXT, attributes.data());
                if (context != EGL_NO_CONTEXT &&
                    eglMakeCurrent(display_.get(), EGL_NO_SURFACE, EGL_NO_SURFACE, context) ==
                        EGL_TRUE)
                    return;
            }
        }
        throw vkmini::Error("there is no surfaceless EGL with OpenGL ES; install libegl-mesa0, or "
                            "use --backend vulkan");
    }

    std::string version() const override { return text(GL_VERSION); }
    std::string renderer() const override { return text(GL_RENDERER); }
    std::string extensions() const override { return text(GL_EXTENSIONS); }

    void setInputs(const vkmini::Image& source, const vkmini::Image& backdrop,
                   bool decal) override {
        createTexture(0, source, decal ? GL_CLAMP_TO_BORDER_EXT : GL_CLAMP_TO_EDGE);
        createTexture(1, backdrop, GL_CLAMP_TO_EDGE);
        createTarget(source.width, source.height);
    }

    /// Texture unit 0 is the shader's `source`, and unit 1 its `backdrop`. GL's first row is at
    /// y = -1, as Vulkan's is, so nothing needs flipping.
    vkmini::Image draw(const std::string& fragment) const override {
        const std::string vertex = isEs2() ? "#version 100\nattribute vec2 corner; varying vec2 uv;"
                                           : "#version 300 es\nin vec2 corner; out vec2 uv;";
        const GLuint program = glCreateProgram();
        attach(
            program, GL_VERTEX_SHADER,
            vertex +
                "void main() { uv = corner; gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0); }");
        attach(program, GL_FRAGMENT_SHADER, fragment);
        glBindAttribLocation(program, 0, "corner");
        glLinkProgram(program);
        require(program, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
        glUseProgram(program);
        glUniform1i(glGetUniformLocation(program, "backdrop"), 1);

        constexpr std::array<float, 6> kCorners{0, 0, 2, 0, 0, 2};
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, kCorners.data());
        glEnableVertexAttribArray(0);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        vkmini::Image result = blank_;
        glReadPixels(0, 0, static_cast<GLsizei>(result.width), static_cast<GLsizei>(result.height),
                     GL_RGBA, GL_UNSIGNED_BYTE, result.pixels.data());
        glDeleteProgram(program);
        if (const GLenum error = glGetError(); error != GL_NO_ERROR)
            throw vkmini::Error("OpenGL ES reported error {:#x}", error);
        return result;
    }

private:
    static std::string text(GLenum name) {
        return reinterpret_cast<const char*>(glGetString(name));
    }

    static GLuint createTexture(GLuint unit, const vkmini::Image& image, GLint wrap) {
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, static_cast<GLsizei>(image.width),
                     static_cast<GLsizei>(image.height), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     image.pixels.data());
        for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
            glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
        for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glTexParameteri(GL_TEXTURE_2D, axis, wrap);
        return texture;
    }

    /// Later draws go to a texture of this size.
    void createTarget(std::uint32_t width, std::uint32_t height) {
        blank_ = vkmini::Image(width, height);
        GLuint framebuffer = 0;
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               createTexture(2, blank_, GL_CLAMP_TO_EDGE), 0);
        glViewport(0, 0, static_cast<GLsizei>(width), static_cast<GLsizei>(height));
        glDisable(GL_DITHER);
    }

    static void require(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get,
                        PFNGLGETSHADERINFOLOGPROC getLog) {
        GLint succeeded = GL_FALSE;
        get(object, status, &succeeded);
        if (succeeded == GL_TRUE) return;
        std::array<char, 4096> log{};
        getLog(object, log.size(), nullptr, log.data());
        throw vkmini::Error("OpenGL ES refused a shader:\n{}", log.data());
    }

    static void attach(GLuint program, GLenum stage, const std::string& source) {
        const GLuint shader = glCreateShader(stage);
        const char* characters = source.c_str();
        glShaderSource(shader, 1, &characters, nullptr);
        glCompileShader(shader);
        require(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
        glAttachShader(program, shader);
        glDeleteShader(shader); // it lasts as long as the program
    }

    struct Terminate {
        void operator()(EGLDisplay display) const {
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
            eglTerminate(display);
            eglReleaseThread();
        }
    };
    std::unique_ptr<void, Terminate> display_;
    vkmini::Image blank_;
};
