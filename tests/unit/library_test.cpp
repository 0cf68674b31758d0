#include "support.hpp"

#include <atomic>
#include <set>

namespace {

class LibraryTest : public OnDevice {
protected:
    const Program program{
        vk, {Shader(vk, kFullscreenTriangle), shaderFile("spec_bool_sparse_unused.frag")}};
};

TEST_F(LibraryTest, ConstantsCountInHashAndEquality) {
    const std::hash<PipelineDescriptor> hash;
    const PipelineDescriptor base{program, {{"LEVEL", 0.5}, {"SHIFT", 1}}};
    const PipelineDescriptor respelled{program, {{1000, 1U}, {0, 0.5F}}};
    EXPECT_TRUE(base == respelled);
    EXPECT_EQ(hash(base), hash(respelled));
    for (const PipelineDescriptor& other :
         {PipelineDescriptor{program, {{"LEVEL", 0.5}, {"SHIFT", 2}}},
          {program, {{"LEVEL", 0.5}}},
          {program, base.constants, {.blend = Blend::SourceOver}},
          {Program(vk, program.shaders()), base.constants}}) {
        EXPECT_FALSE(base == other);
        EXPECT_NE(hash(base), hash(other));
    }
}

TEST_F(LibraryTest, VariantsDifferAndShareTheirConstants) {
    PipelineLibrary library(vk, {folder});
    const Pipeline& base = library.get({program, {{"LEVEL", 0.2}, {"STRIPES", false}}});
    std::set<vk::Pipeline> handles{*base.handle};
    for (const RenderOptions& options : {RenderOptions{.format = vk::Format::eB8G8R8A8Unorm},
                                         {.depthStencilFormat = vk::Format::eD16Unorm},
                                         {.samples = vk::SampleCountFlagBits::e4},
                                         {.blend = Blend::SourceOver}}) {
        const PipelineFuture future = library.variant(base, options);
        const Pipeline& variant = future.get();
        EXPECT_TRUE(handles.insert(*variant.handle).second);
        EXPECT_EQ(program.resolve(variant.descriptor.constants),
                  program.resolve(base.descriptor.constants));
    }
    EXPECT_EQ(&library.variant(base, {}).get(), &base);
}

TEST_F(LibraryTest, ManyThreadsBuildEachDescriptorOnce) {
    constexpr int kThreads = 16;
    constexpr int kDescriptors = 12;
    PipelineLibrary library(vk, {folder, 4});
    std::atomic<int> absent = kThreads; // a std::latch can hang with MinGW's GCC 12
    std::array<std::array<const Pipeline*, kDescriptors>, kThreads> seen{};
    parallelFor(kThreads, kThreads, [&](std::size_t thread) {
        for (--absent; absent > 0;) std::this_thread::yield();
        for (int i = 0; i < kDescriptors; ++i) {
            const PipelineDescriptor descriptor{program, {{"SHIFT", i}}};
            seen[thread][i] =
                thread % 2 == 0 ? &library.get(descriptor) : &library.request(descriptor).get();
        }
    });
    EXPECT_EQ(library.built(), kDescriptors);
    EXPECT_THAT(seen, testing::Each(seen[0]));
}

TEST_F(LibraryTest, EndlessConstantsAreABugThatNamesTheShader) {
    PipelineLibrary library(vk, {.cacheFolder = folder, .maxPipelinesPerProgram = 3});
    for (int i = 0; i < 3; ++i) library.get({program, {{"SHIFT", i}}});
    EXPECT_THAT(errorOf([&] { library.request({program, {{"SHIFT", 3}}}); }),
                HasSubstr("spec_bool_sparse_unused.frag is past the limit of 3 pipelines"));
    EXPECT_NO_THROW(library.get({program, {{"SHIFT", 0}}}));
}

TEST_F(LibraryTest, AFailedBuildThrowsFromItsFuture) {
    PipelineLibrary library(vk, {folder});
    const PipelineFuture future = library.request(
        {Program(vk, {shader("a.comp", "layout(local_size_x_id = 0) in;")}), {{0, 1 << 20}}});
    EXPECT_THAT(errorOf([&] { future.get(); }), HasSubstr("workgroup"));
}

TEST_F(LibraryTest, TheCacheIsKept) {
    PipelineLibrary(vk, {folder}).get({program});
    EXPECT_TRUE(PipelineLibrary(vk, {folder}).cacheFile().loaded());
}

/// While it lives, a pipeline that another thread creates waits for `until` to return.
class StuckWorkers {
public:
    explicit StuckWorkers(std::function<void()> until) {
        self = this;
        until_ = std::move(until);
        VULKAN_HPP_DEFAULT_DISPATCHER.vkCreateGraphicsPipelines = create;
    }
    StuckWorkers(const StuckWorkers&) = delete;
    StuckWorkers& operator=(const StuckWorkers&) = delete;
    ~StuckWorkers() { VULKAN_HPP_DEFAULT_DISPATCHER.vkCreateGraphicsPipelines = real_; }

    void waitForOne() const {
        while (begun == 0) std::this_thread::yield();
    }

    std::atomic<int> begun = 0;

private:
    template <class... Args> static VkResult create(Args... args) {
        if (std::this_thread::get_id() != self->own_) {
            ++self->begun;
            self->until_();
        }
        return self->real_(args...);
    }

    static inline StuckWorkers* self = nullptr;
    std::function<void()> until_;
    std::thread::id own_ = std::this_thread::get_id();
    PFN_vkCreateGraphicsPipelines real_ = VULKAN_HPP_DEFAULT_DISPATCHER.vkCreateGraphicsPipelines;
};

TEST_F(LibraryTest, WorkInTheQueueIsDroppedAndItsFutureSaysSo) {
    std::promise<PipelineFuture> queued;
    const std::shared_future<PipelineFuture> last = queued.get_future();
    const StuckWorkers workers([&] { last.get().wait(); });
    {
        PipelineLibrary library(vk, {folder, 1});
        library.request({program, {{"SHIFT", 0}}});
        queued.set_value(library.request({program, {{"SHIFT", 1}}}));
        workers.waitForOne();
    }
    EXPECT_EQ(workers.begun, 1);
    EXPECT_THROW(last.get().get(), std::future_error);
}

TEST_F(LibraryTest, GetNeverWaitsForAWorker) {
    std::promise<void> got;
    const StuckWorkers workers([&] { got.get_future().wait(); });
    PipelineLibrary library(vk, {folder, 1});
    const PipelineFuture requested = library.request({program});
    workers.waitForOne();
    const Pipeline& built = library.get({program});
    EXPECT_EQ(&built, &requested.get());
    got.set_value();
    EXPECT_EQ(library.built(), 1);
}

} // namespace
