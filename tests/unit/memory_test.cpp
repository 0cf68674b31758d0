#include "support.hpp"

namespace {

TEST(MemoryTypes, AreChosenByTheirFlagsInWhateverOrderTheyCome) {
    using enum vk::MemoryPropertyFlagBits;
    const vk::MemoryPropertyFlags mapped = eHostVisible | eHostCoherent;
    std::vector<vk::MemoryPropertyFlags> kinds{eDeviceLocal, mapped | eDeviceLocal,
                                               mapped | eHostCached,
                                               mapped | eDeviceLocal | eDeviceCoherentAMD};
    std::ranges::sort(kinds);
    do {
        vk::PhysicalDeviceMemoryProperties offered;
        offered.memoryHeaps[0].size = 1024;
        for (const auto flags : kinds) offered.memoryTypes[offered.memoryTypeCount++] = {flags, 0};
        const auto choices = [&](Memory memory, vk::DeviceSize size = 16) {
            std::vector<vk::MemoryPropertyFlags> chosen;
            for (const std::uint32_t type : memoryTypesFor(memory, {size, 1, ~0U}, offered))
                chosen.push_back(kinds[type]);
            return chosen;
        };
        using testing::ElementsAre;
        EXPECT_THAT(choices(Memory::Upload),
                    ElementsAre(mapped | eDeviceLocal, mapped | eHostCached));
        EXPECT_THAT(choices(Memory::Staging),
                    ElementsAre(mapped | eHostCached, mapped | eDeviceLocal));
        EXPECT_EQ(choices(Memory::Readback).at(0), mapped | eHostCached);
        EXPECT_TRUE(choices(Memory::Device).at(0) & eDeviceLocal);
        EXPECT_TRUE(choices(Memory::Device, 2048).empty());
    } while (std::ranges::next_permutation(kinds).found);
}

} // namespace
