// C++ structs with the bytes of a shader's blocks.
#pragma once

#include "header/identifiers.hpp"
#include "spirv/member.hpp"

#include <span>

namespace vkconst {

std::string cppType(vkmini::Scalar type);
/// A line such as "static constexpr std::uint32_t kSet = 0;", indented for a struct.
std::string staticNumber(std::string_view name, std::uint32_t value);

struct StructRequest {
    std::string name; ///< already declared
    std::vector<vkmini::Member> members = {};
    std::uint32_t origin = 0; ///< the shader's offset of the struct's first byte
    std::uint32_t end = 0;    ///< it is padded up to here
    /// An array at `end` whose length is open. It is given as a type, an offset and a stride.
    const vkmini::Member* openEnd = nullptr;
    std::string comment = {};
    std::string statics = {};
    std::string methods = {};
};

/// Writes the structs of one namespace. A shader's struct becomes one type for each layout.
class StructWriter {
public:
    explicit StructWriter(Scope& types) : types_(types) {}

    /// Give it every block before the first write, so that a struct is as long in all of them.
    void noteStrides(const std::vector<vkmini::Member>& members);
    /// The struct, after those of the structs inside it that are new.
    std::string write(const StructRequest& request);

private:
    struct Field {
        std::string type;
        std::string brackets = {};
        std::uint32_t size = 0;
        std::uint32_t alignment = 1;
        std::string remark = {};
    };
    struct Body {
        std::uint32_t origin = 0;
        std::uint32_t end = 0;
        std::uint32_t alignment = 1;
        bool packed = false;
        Scope names = {};
        std::string lines = {};
        std::vector<std::pair<std::string, std::uint32_t>> offsets = {};
    };

    std::uint32_t preferredSize(const vkmini::Member& holder) const;
    Field structField(const vkmini::Member& member, std::uint32_t size);
    Field fieldFor(const vkmini::Member& member, std::vector<vkmini::Dimension> dimensions,
                   std::uint32_t room);
    void addArray(Body& body, const vkmini::Member& member, const std::string& name,
                  std::vector<vkmini::Dimension> dimensions, std::uint32_t offset,
                  std::uint32_t limit);
    void addMembers(Body& body, const std::vector<vkmini::Member>& members, std::uint32_t limit);
    static void padTo(Body& body, std::uint32_t offset);
    void finish(const Body& body, const StructRequest& request);

    Scope& types_;
    std::map<std::string, std::uint32_t> strides_; // of a layout, where it is an array's element
    std::map<std::string, Field> written_;         // by layout and size
    std::size_t fieldsWritten_ = 0;
    std::string text_;
};

} // namespace vkconst
