// From a module's variables to blocks, descriptors, inputs and outputs. Part of reflect().
#pragma once

#include "type_table.hpp"

namespace vkmini::reader {

struct Global {
    std::uint32_t id = 0;
    std::uint32_t storage = 0;
    const Type* type = nullptr;
};

class VariableReader {
public:
    VariableReader(const Annotations& annotations, const TypeTable& types)
        : annotations_(annotations), types_(types) {}

    Block pushBlockOf(const Type& type);
    Descriptor descriptorOf(const Global& global);
    /// Adds nothing for a built-in.
    void addVaryings(std::vector<Varying>& list, const Global& global, Stage stage);
    /// What the buffer references met so far point to, in the order of Member::pointee.
    std::vector<Block> referencedBlocks();

private:
    /// Limits on the blocks of one kind, and how much of them is spent.
    struct Budget {
        const char* what;
        std::uint64_t maxBytes;
        std::size_t members = 0;
    };

    Block bufferBlockOf(const Type& type);
    Block blockOf(const Type& type, Budget& budget);
    std::vector<Member> membersOf(const Type& type, Budget& budget);
    Member memberOf(const Type& type, const Notes& notes, Budget& budget);
    std::size_t pointeeIndexOf(const Type& pointer);
    void flatten(std::vector<Varying>& list, const Type& type, Varying& next);
    void countVariable();

    const Annotations& annotations_;
    const TypeTable& types_;
    Budget push_{"push", kMaxBlockBytes};
    Budget buffers_{"buffer", kMaxBufferBlockBytes};
    std::vector<const Type*> pointers_;
    std::map<std::uint32_t, std::size_t> pointeeIndices_;
    std::size_t variablesMade_ = 0;
};

} // namespace vkmini::reader
