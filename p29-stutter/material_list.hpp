// The materials that earlier runs met. docs/files.md has the format.
#pragma once

#include "vkmini.hpp"

#include <set>

constexpr int kMaterialCount = 4096;
constexpr vkmini::SealFormat kListFormat{{'V', 'K', 'M', 'L'}, 1};

/// Without a usable list, none.
inline std::set<int> loadList(const vkmini::Path& file) {
    std::set<int> materials;
    try {
        const vkmini::Bytes bytes = vkmini::readFile(file, vkmini::kMiB);
        vkmini::ByteView rest = unseal(kListFormat, bytes);
        for (int material = 0; vkmini::takeValue(rest, material);)
            materials.insert(material & (kMaterialCount - 1));
    } catch (const vkmini::Error&) {
        materials.clear();
    }
    return materials;
}

inline void addToList(const vkmini::Path& file, std::set<int> materials) {
    try {
        std::filesystem::create_directories(file.parent_path());
        const vkmini::FolderLock lock(file.parent_path());
        const std::set<int> recorded = loadList(file);
        materials.insert(recorded.begin(), recorded.end());
        const std::vector<int> list(materials.begin(), materials.end());
        if (materials != recorded)
            vkmini::writeFile(file, seal(kListFormat, vkmini::bytesOf<int>(list)));
    } catch (const std::runtime_error& error) {
        fmt::print("the list of materials was not saved: {}\n", error.what());
    }
}
