#pragma once

#include "vulkan.hpp"

namespace vkmini {

/// One way of using an image or buffer. A barrier stands between two uses.
struct Use {
    vk::PipelineStageFlags2 stages;
    vk::AccessFlags2 access;
    vk::ImageLayout layout = vk::ImageLayout::eUndefined;
};

namespace use {

using Stages = vk::PipelineStageFlagBits2;
using Access = vk::AccessFlagBits2;
using Layout = vk::ImageLayout;

/// Whatever came before, with the image's contents thrown away.
inline constexpr Use kDiscard{Stages::eAllCommands, Access::eMemoryWrite};
inline constexpr Use kColorTarget{Stages::eColorAttachmentOutput,
                                  Access::eColorAttachmentRead | Access::eColorAttachmentWrite,
                                  Layout::eColorAttachmentOptimal};
inline constexpr Use kCopySource{Stages::eAllTransfer, Access::eTransferRead,
                                 Layout::eTransferSrcOptimal};
inline constexpr Use kCopyTarget{Stages::eAllTransfer, Access::eTransferWrite,
                                 Layout::eTransferDstOptimal};
inline constexpr Use kShaderRead{Stages::eFragmentShader | Stages::eComputeShader,
                                 Access::eShaderRead, Layout::eShaderReadOnlyOptimal};
inline constexpr Use kComputeStorage{Stages::eComputeShader,
                                     Access::eShaderRead | Access::eShaderWrite, Layout::eGeneral};
inline constexpr Use kHostRead{Stages::eHost, Access::eHostRead};
inline constexpr Use kAny{Stages::eAllCommands, Access::eMemoryRead | Access::eMemoryWrite};

/// For a layout whose use is not known.
constexpr Use anyIn(Layout layout) {
    return {kAny.stages, kAny.access, layout};
}

} // namespace use

inline constexpr vk::ImageSubresourceRange kWholeColorImage{vk::ImageAspectFlagBits::eColor, 0, 1,
                                                            0, 1};
inline constexpr vk::ImageSubresourceLayers kColorLayer{vk::ImageAspectFlagBits::eColor, 0, 0, 1};

inline void imageBarrier(vk::CommandBuffer cmd, vk::Image image, const Use& from, const Use& to,
                         const vk::ImageSubresourceRange& range = kWholeColorImage) {
    const vk::ImageMemoryBarrier2 barrier(from.stages, from.access, to.stages, to.access,
                                          from.layout, to.layout, VK_QUEUE_FAMILY_IGNORED,
                                          VK_QUEUE_FAMILY_IGNORED, image, range);
    cmd.pipelineBarrier2(vk::DependencyInfo().setImageMemoryBarriers(barrier));
}

inline void memoryBarrier(vk::CommandBuffer cmd, const Use& from, const Use& to) {
    const vk::MemoryBarrier2 barrier(from.stages, from.access, to.stages, to.access);
    cmd.pipelineBarrier2(vk::DependencyInfo().setMemoryBarriers(barrier));
}

} // namespace vkmini
