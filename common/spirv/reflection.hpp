// What a SPIR-V module expects from the host. No device is needed.
#pragma once

#include "../base/files.hpp"
#include "descriptor.hpp"
#include "stage.hpp"

#include <array>
#include <map>

namespace vkmini {

inline constexpr std::size_t kMaxSpirvBytes = 64 * kMiB;
inline constexpr std::size_t kMaxBlockBytes = 16 * kMiB; ///< of a push block
inline constexpr std::size_t kMaxBufferBlockBytes = 2048 * kMiB;
inline constexpr std::size_t kMaxTypeNesting = 64;
/// In all push blocks of a module, and again in all its buffers, counting a struct's members each
/// time that it is used.
inline constexpr std::size_t kMaxMembers = 65536;
/// Descriptors, inputs and outputs, over all entry points.
inline constexpr std::size_t kMaxVariables = 262144;
inline constexpr std::size_t kMaxNameBytes = 1024; ///< a longer name is cut

/// Every Vulkan device can push this much.
inline constexpr std::uint32_t kPortablePushBytes = 128;

struct SpecConstant {
    std::uint32_t id = 0;
    std::string name; ///< may be empty
    Scalar type;
    std::uint64_t defaultBits = 0;
    /// Set if another constant has this id and another default, as local_size_x_id can cause.
    std::optional<std::uint64_t> otherDefaultBits = {};
};

struct Workgroup {
    std::array<std::uint32_t, 3> size = {};
    std::array<std::optional<std::uint32_t>, 3> constantIds = {}; ///< where an axis is a constant
    std::array<ConstantIds, 3> dependsOn = {};                    ///< also where it is computed
};

struct EntryPoint {
    std::string name;
    Stage stage = Stage::Unknown;
    std::optional<Workgroup> workgroup;
    std::optional<Block> pushBlock;
    std::vector<Descriptor> descriptors; ///< by set and binding; several may share one
    std::vector<Varying> inputs;         ///< by location
    std::vector<Varying> outputs;
    std::uint64_t sharedBytes = 0;       ///< its shared variables, padded as a driver may: std430
    std::uint64_t largestLocalBytes = 0; ///< the module's largest private variable, unpadded
};

struct Reflection {
    std::vector<SpecConstant> constants; ///< one for each id, sorted
    std::vector<EntryPoint> entryPoints;
    std::vector<Block> referencedBlocks; ///< what buffer references point to
    /// Set if the defaults empty an array or make members overlap, anywhere. glslang can cause the
    /// second: it leaves room for one element when a length is an expression such as 2 * N.
    std::string layoutProblem;
};

/// Values of specialization constants, as bits, by id.
using ConstantBits = std::map<std::uint32_t, std::uint64_t>;

/// Array lengths and workgroup sizes are worked out for `values`, and the defaults elsewhere.
/// Throws for a damaged module, and for values that empty an array or make members overlap.
Reflection reflect(std::span<const std::uint32_t> spirv, const ConstantBits& values = {});

/// The index of the entry point of that name, or of the only one if the name is empty.
std::size_t chooseEntryPoint(const Reflection& module, const std::string& name);

/// A .spv file's words, in either byte order.
Spirv spirvFromBytes(ByteView bytes);

} // namespace vkmini
