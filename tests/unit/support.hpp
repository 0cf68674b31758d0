#pragma once

#include "vkmini.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

namespace fs = std::filesystem;
using namespace vkmini;
using testing::HasSubstr;
using testing::StartsWith;

/// The message of the Error that `action` throws.
template <class Action> std::string errorOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

class InTemporaryFolder : public testing::Test {
protected:
    void SetUp() override {
        const Path name =
            fs::temp_directory_path() / fmt::format("vkmini-é字-{}", std::random_device()());
        ASSERT_TRUE(fs::create_directory(name));
        folder = name;
    }
    void TearDown() override { fs::remove_all(folder); }

    Path write(const Path& name, ByteView content) const {
        fs::create_directories((folder / name).parent_path());
        writeFile(folder / name, content);
        return folder / name;
    }

    static std::vector<Path> filesIn(const Path& path) {
        return {fs::directory_iterator(path), fs::directory_iterator()};
    }

    Path folder;
};

/// Wine shows a program no layers. There, test_unit.py has the host's loader add it.
inline bool canValidate() {
    return std::getenv("WINEPREFIX") == nullptr;
}

/// test_unit.py lists each such skip.
#define SKIP_WITHOUT(...)                                                                          \
    for (const char* name : {__VA_ARGS__}) {                                                       \
        if (!vk.has(name)) GTEST_SKIP() << "lacks " << name;                                       \
    }

class OnDevice : public InTemporaryFolder {
protected:
    OnDevice() {
        vk.validate = canValidate();
        vk.open();
    }
    void TearDown() override {
        InTemporaryFolder::TearDown();
        EXPECT_NO_THROW(requireNoValidationErrors());
    }

    Shader shaderFile(const std::string& name) const {
        return {vk, name, compile(loadGlsl(Path(VKMINI_TESTS) / "shaders" / name))};
    }
    Shader shader(const std::string& name, const std::string& declarations,
                  const std::string& body = "") const {
        return {
            vk, name,
            compile({name,
                     {name},
                     fmt::format("#version 460\n{}\nvoid main() {{ {} }}", declarations, body)})};
    }

    Vk vk;
};
