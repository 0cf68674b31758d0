// The names and decorations of a module. Part of reflect().
#pragma once

#include "instructions.hpp"
#include "reflection.hpp"

#include <spirv/unified1/spirv.hpp>

#include <unordered_map>

namespace vkmini::reader {

/// The specification's limit. It also keeps ids from being chosen to collide in a hash table.
inline constexpr std::uint32_t kMaxId = 4'194'303;

template <class T> class IdMap {
public:
    /// For something that may be said of an id many times.
    T& operator[](std::uint32_t id) {
        if (id > kMaxId) throw Error("damaged SPIR-V: id {} is past the limit of {}", id, kMaxId);
        return items_[id];
    }
    /// An id is defined once and after its parts, so no chain of definitions can be a cycle.
    void define(std::uint32_t id, T item) {
        if (items_.contains(id)) throw Error("damaged SPIR-V: id {} is defined twice", id);
        (*this)[id] = std::move(item);
    }
    const T* find(std::uint32_t id) const {
        const auto found = items_.find(id);
        return found == items_.end() ? nullptr : &found->second;
    }

private:
    std::unordered_map<std::uint32_t, T> items_;
};

struct Notes {
    std::string name = {};
    std::optional<std::uint32_t> offset = {}, arrayStride = {}, matrixStride = {};
    std::optional<std::uint32_t> specId = {}, builtIn = {}, location = {};
    std::uint32_t component = 0, index = 0, set = 0, binding = 0;
    bool rowMajor = false, block = false, bufferBlock = false, patch = false, perVertex = false;
    bool nonWritable = false, nonReadable = false, perPrimitive = false;
};

class Annotations {
public:
    void read(const Instruction& op) {
        switch (op.opcode) {
        case spv::OpName: ids_[op[0]].name = op.text(1).substr(0, kMaxNameBytes); break;
        case spv::OpMemberName:
            members_[{op[0], op[1]}].name = op.text(2).substr(0, kMaxNameBytes);
            break;
        case spv::OpDecorate:
            decorate(ids_[op[0]], op, 1);
            if (op[1] <= spv::DecorationInputAttachmentIndex) decorations_[{op[0], op[1]}] = op;
            break;
        case spv::OpGroupDecorate:
            for (const std::uint32_t id : op.from(1)) applyGroup(op[0], ids_[id]);
            break;
        case spv::OpGroupMemberDecorate:
            for (std::size_t i = 1; i < op.operands.size(); i += 2)
                applyGroup(op[0], members_[{op[i], op[i + 1]}]);
            break;
        case spv::OpMemberDecorate: decorate(members_[{op[0], op[1]}], op, 2); break;
        default: break;
        }
    }

    const Notes& of(std::uint32_t id) const {
        const Notes* notes = ids_.find(id);
        return notes != nullptr ? *notes : none_;
    }

    const Notes& ofMember(std::uint32_t id, std::size_t index) const {
        const auto found = members_.find({id, index});
        return found != members_.end() ? found->second : none_;
    }

private:
    void applyGroup(std::uint32_t group, Notes& notes) const {
        for (auto at = decorations_.lower_bound({group, 0});
             at != decorations_.end() && at->first.first == group; ++at)
            decorate(notes, at->second, 1);
    }

    static void decorate(Notes& notes, const Instruction& op, std::size_t at) {
        switch (op[at]) {
        case spv::DecorationSpecId: notes.specId = op[at + 1]; break;
        case spv::DecorationBuiltIn: notes.builtIn = op[at + 1]; break;
        case spv::DecorationOffset: notes.offset = op[at + 1]; break;
        case spv::DecorationArrayStride: notes.arrayStride = op[at + 1]; break;
        case spv::DecorationMatrixStride: notes.matrixStride = op[at + 1]; break;
        case spv::DecorationBlock: notes.block = true; break;
        case spv::DecorationBufferBlock: notes.bufferBlock = true; break;
        case spv::DecorationPatch: notes.patch = true; break;
        case spv::DecorationPerVertexKHR: notes.perVertex = true; break;
        case spv::DecorationPerPrimitiveEXT: notes.perPrimitive = true; break;
        case spv::DecorationNonWritable: notes.nonWritable = true; break;
        case spv::DecorationNonReadable: notes.nonReadable = true; break;
        case spv::DecorationIndex: notes.index = op[at + 1]; break;
        case spv::DecorationRowMajor: notes.rowMajor = true; break;
        case spv::DecorationLocation: notes.location = op[at + 1]; break;
        case spv::DecorationComponent: notes.component = op[at + 1]; break;
        case spv::DecorationDescriptorSet: notes.set = op[at + 1]; break;
        case spv::DecorationBinding: notes.binding = op[at + 1]; break;
        default: break;
        }
    }

    IdMap<Notes> ids_;
    std::map<std::pair<std::uint32_t, std::size_t>, Notes> members_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Instruction> decorations_; // for groups
    Notes none_;
};

} // namespace vkmini::reader
