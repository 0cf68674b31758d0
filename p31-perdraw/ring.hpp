#pragma once

#include "vkmini.hpp"

// [ring]
/// A mapped buffer with room for `capacity` items in each frame in flight.
class Ring {
public:
    Ring(const vkmini::Vk& vk, std::uint32_t capacity, std::uint32_t stride,
         vk::BufferUsageFlags usage, vkmini::Memory memory)
        : buffer(createBuffer(vk, vk::DeviceSize{stride} * capacity * vkmini::kFramesInFlight,
                              usage, memory)),
          capacity_(capacity), stride_(stride) {}

    /// The index of a frame's first item. It follows from the capacity, and never from `count`,
    /// which culling changes while the last frame is still being drawn.
    std::uint32_t reserve(std::uint32_t slot, std::size_t count) const {
        if (count > capacity_) throw vkmini::Error("{} items are more than the ring holds", count);
        return slot * capacity_;
    }

    /// Copies one item, or several if the stride is their size. Returns the offset in bytes.
    template <class T>
    std::uint32_t write(std::uint32_t index, const T* items, std::size_t count = 1) const {
        std::copy_n(reinterpret_cast<const std::byte*>(items), count * sizeof(T),
                    buffer.mapped.data() + std::size_t{index} * stride_);
        return index * stride_;
    }

    vkmini::Buffer buffer;

private:
    std::uint32_t capacity_;
    std::uint32_t stride_;
};
// [/ring]
