#include "variables.hpp"

#include "../base/text.hpp"

#include <algorithm>

namespace vkmini::reader {
namespace {

/// For a block that may well be valid. It stops only what needs that block's members.
struct CannotLayOut : Error {
    using Error::Error;
};

ImageType imageTypeOf(const Instruction& op, Scalar texel) {
    // Its operands: sampled type, dimension, depth, arrayed, multisampled, use, format.
    return {static_cast<ImageType::Shape>(op[2]), op[4] != 0, op[5] != 0, op[3] == 1, texel, op[7]};
}

DescriptorKind kindOfImage(const ImageType& image, bool isStorage, bool hasSampler) {
    using enum DescriptorKind;
    if (image.shape == ImageType::Shape::Subpass) return InputAttachment;
    if (image.shape == ImageType::Shape::Buffer)
        return isStorage ? StorageTexelBuffer : UniformTexelBuffer;
    return isStorage ? StorageImage : hasSampler ? CombinedImageSampler : SampledImage;
}

/// Whether the variable is an array with an element for each vertex of a primitive.
bool isPerVertex(Stage stage, bool isInput, bool isPatch) {
    switch (stage) {
    case Stage::TessellationControl: return !isPatch;
    case Stage::TessellationEvaluation: return isInput && !isPatch;
    case Stage::Geometry: return isInput;
    case Stage::Mesh: return !isInput;
    default: return false;
    }
}

} // namespace

void VariableReader::countVariable() {
    if (++variablesMade_ > kMaxVariables)
        throw Error("its entry points are past the limit of {} variables", kMaxVariables);
}

Member VariableReader::memberOf(const Type& type, const Notes& notes, Budget& budget) {
    const auto require = [&](std::optional<std::uint32_t> value, std::uint64_t atLeast,
                             const char* what) {
        if (value && *value >= atLeast) return *value;
        throw Error("damaged SPIR-V: the {} member '{}' has no usable {}", budget.what,
                    printable(notes.name), what);
    };
    if (++budget.members > kMaxMembers)
        throw CannotLayOut("the {} blocks are past the limit of {} members", budget.what,
                           kMaxMembers);
    Member member{.name = notes.name, .offset = require(notes.offset, 0, "Offset")};

    const Type* leaf = &type;
    for (; leaf->element != nullptr; leaf = leaf->element) {
        const bool mayBeOpen = leaf == &type && &budget == &buffers_ &&
                               (leaf->is(spv::OpTypeRuntimeArray) || !leaf->sizedBy.empty());
        if (!leaf->length && !mayBeOpen) {
            throw CannotLayOut("the length of '{}' cannot be worked out{}", printable(notes.name),
                               leaf->problem != nullptr ? ": " + *leaf->problem : "");
        }
        const std::uint64_t least =
            leaf->element->specializable ? 1 : types_.extentOf(*leaf->element, notes);
        member.array.push_back(
            {leaf->length.value_or(0),
             require(annotations_.of(leaf->id).arrayStride, least, "ArrayStride"), leaf->sizedBy});
    }
    member.scalar = leaf->scalar;
    std::uint64_t size = leaf->packedBytes;
    if (leaf->is(spv::OpTypeStruct)) {
        member.kind = Member::Kind::Struct;
        member.structName = annotations_.of(leaf->id).name;
        member.members = membersOf(*leaf, budget);
        size = 0;
        for (const Member& inner : member.members)
            size = std::max<std::uint64_t>(size, inner.offset + inner.size);
    } else if (leaf->isBufferReference()) {
        member.kind = Member::Kind::Reference;
        if (leaf->is(spv::OpTypePointer)) {
            member.structName = annotations_.of(leaf->op[2]).name;
            member.pointee = pointeeIndexOf(*leaf);
        }
    } else if (leaf->rows == 0) {
        throw CannotLayOut("'{}' has a type that is not one of core Vulkan's",
                           printable(notes.name));
    } else {
        member.rows = leaf->rows;
        member.columns = leaf->columns;
    }
    if (member.columns > 1) {
        member.rowMajor = notes.rowMajor;
        const std::uint64_t vectors = member.rowMajor ? member.rows : member.columns;
        member.matrixStride =
            require(notes.matrixStride, leaf->packedBytes / vectors, "MatrixStride");
        size = vectors * member.matrixStride;
    }
    if (!member.array.empty())
        size = std::uint64_t{member.array[0].length} * member.array[0].stride;
    const std::uint64_t room =
        std::max<std::uint64_t>(size, member.array.empty() ? 0 : member.array[0].stride);
    if (room > budget.maxBytes || member.offset + room > budget.maxBytes)
        throw CannotLayOut("a {} block is past the limit of {} MiB", budget.what,
                           budget.maxBytes / kMiB);
    member.size = static_cast<std::uint32_t>(size);
    return member;
}

std::vector<Member> VariableReader::membersOf(const Type& type, Budget& budget) {
    std::vector<Member> members;
    for (const Type* member : type.members)
        members.push_back(
            memberOf(*member, annotations_.ofMember(type.id, members.size()), budget));
    std::uint64_t end = 0;
    for (const std::size_t i : inOffsetOrder(members)) {
        if (members[i].offset < end && type.problem == nullptr) {
            throw Error("damaged SPIR-V: the {} member '{}' overlaps another", budget.what,
                        labelOf(members[i], i));
        }
        end = members[i].offset +
              types_.extentOf(*type.members[i], annotations_.ofMember(type.id, i));
    }
    return members;
}

Block VariableReader::blockOf(const Type& type, Budget& budget) {
    if (!type.is(spv::OpTypeStruct))
        throw Error("damaged SPIR-V: a {} block is not a struct", budget.what);
    Block block{annotations_.of(type.id).name, 0, 0, membersOf(type, budget),
                type.problem != nullptr ? *type.problem : ""};
    block.measure();
    return block;
}

Block VariableReader::pushBlockOf(const Type& type) {
    return blockOf(type, push_);
}

Block VariableReader::bufferBlockOf(const Type& type) {
    try {
        return blockOf(type, buffers_);
    } catch (const CannotLayOut& error) {
        return {annotations_.of(type.id).name, 0, 0, {}, error.what()};
    }
}

std::size_t VariableReader::pointeeIndexOf(const Type& pointer) {
    const auto [found, isNew] = pointeeIndices_.emplace(pointer.op[2], pointers_.size());
    if (isNew) pointers_.push_back(&pointer);
    return found->second;
}

std::vector<Block> VariableReader::referencedBlocks() {
    std::vector<Block> blocks;
    while (blocks.size() < pointers_.size()) { // laying one out may find more
        const Type& pointer = *pointers_[blocks.size()];
        const Type& pointee = types_.typeOf(pointer.op[2]);
        const std::optional<std::uint32_t> stride = annotations_.of(pointer.id).arrayStride;
        if (annotations_.of(pointee.id).block) {
            blocks.push_back(bufferBlockOf(pointee));
            continue;
        }
        // HLSL and Slang point at plain values, and step from one to the next.
        Block& block = blocks.emplace_back();
        try {
            Member element = memberOf(pointee, {.offset = 0}, buffers_);
            element.array.insert(
                element.array.begin(),
                {0, std::clamp<std::uint32_t>(stride.value_or(0), std::max(element.size, 1U),
                                              kMaxBufferBlockBytes)});
            element.size = 0;
            block.members = {element};
        } catch (const Error& error) {
            block.problem = error.what();
        }
    }
    return blocks;
}

Descriptor VariableReader::descriptorOf(const Global& global) {
    countVariable();
    const Notes& notes = annotations_.of(global.id);
    Descriptor descriptor{notes.name, notes.set, notes.binding};
    const Type* type = global.type;
    for (; type->element != nullptr; type = type->element) {
        descriptor.count = static_cast<std::uint32_t>(std::min<std::uint64_t>(
            std::uint64_t{descriptor.count} * type->length.value_or(0), UINT32_MAX));
        descriptor.sizedBy.insert(type->sizedBy.begin(), type->sizedBy.end());
    }
    const auto everywhere = [&](bool Notes::* decoration) {
        bool onAllMembers = !type->members.empty();
        for (std::size_t i = 0; i < type->members.size() && onAllMembers; ++i)
            onAllMembers = annotations_.ofMember(type->id, i).*decoration;
        return notes.*decoration || onAllMembers;
    };
    const bool hasSampler = type->is(spv::OpTypeSampledImage);
    const Type& image = hasSampler ? types_.typeOf(type->op[1]) : *type;
    bool isStorage = false;
    if (global.storage != spv::StorageClassUniformConstant) {
        isStorage = global.storage == spv::StorageClassStorageBuffer ||
                    annotations_.of(type->id).bufferBlock;
        descriptor.kind = isStorage ? DescriptorKind::StorageBuffer : DescriptorKind::UniformBuffer;
        descriptor.block = bufferBlockOf(*type);
    } else if (image.is(spv::OpTypeImage) && image.op[2] <= spv::DimSubpassData) {
        descriptor.image = imageTypeOf(image.op, types_.typeOf(image.op[1]).scalar);
        isStorage = image.op[6] == 2 && image.op[2] != spv::DimSubpassData;
        descriptor.kind = kindOfImage(*descriptor.image, isStorage, hasSampler);
    } else if (type->is(spv::OpTypeSampler)) {
        descriptor.kind = DescriptorKind::Sampler;
    } else if (type->is(spv::OpTypeAccelerationStructureKHR)) {
        descriptor.kind = DescriptorKind::AccelerationStructure;
    }
    descriptor.readOnly = !isStorage || everywhere(&Notes::nonWritable);
    descriptor.writeOnly = isStorage && everywhere(&Notes::nonReadable);
    return descriptor;
}

void VariableReader::flatten(std::vector<Varying>& list, const Type& type, Varying& next) {
    countVariable();
    const std::string name = next.name;
    const Type* leaf = &type;
    std::vector<Dimension> array;
    for (; leaf->element != nullptr; leaf = leaf->element)
        array.push_back({leaf->length.value_or(0), 0, leaf->sizedBy});
    if (!leaf->is(spv::OpTypeStruct)) {
        next.type = {.array = array,
                     .scalar = leaf->scalar,
                     .rows = std::max(leaf->rows, 1U),
                     .columns = leaf->columns};
        list.push_back(next);
        next.location += static_cast<std::uint32_t>(next.vectors()) * next.locationsPerVector();
    } else if (type.element != nullptr) {
        for (std::uint32_t i = 0; i < array[0].length; ++i) {
            next.name = fmt::format("{}[{}]", name, i);
            flatten(list, *type.element, next);
        }
    } else {
        const bool perPatch = next.perPatch, perPrimitive = next.perPrimitive;
        for (std::size_t i = 0; i < type.members.size(); ++i) {
            countVariable();
            const Notes& notes = annotations_.ofMember(type.id, i);
            if (notes.builtIn) continue;
            next.name =
                (name.empty() ? notes.name : name + '.' + notes.name).substr(0, kMaxNameBytes);
            next.location = notes.location.value_or(next.location);
            next.component = notes.component;
            next.perPatch = perPatch || notes.patch;
            next.perPrimitive = perPrimitive || notes.perPrimitive;
            flatten(list, *type.members[i], next);
        }
    }
}

void VariableReader::addVaryings(std::vector<Varying>& list, const Global& global, Stage stage) {
    const Notes& notes = annotations_.of(global.id);
    if (notes.builtIn) return;
    const Type* type = global.type;
    const bool isInput = global.storage == spv::StorageClassInput;
    if (type->element != nullptr) {
        const bool isPatch = notes.patch || annotations_.ofMember(type->element->id, 0).patch;
        if (notes.perVertex || isPerVertex(stage, isInput, isPatch)) type = type->element;
    }
    Varying next{notes.name, notes.location.value_or(0), notes.component, notes.index};
    next.perPatch = notes.patch;
    next.perPrimitive = notes.perPrimitive;
    if (annotations_.of(type->id).block && notes.location) next.block = global.id;
    flatten(list, *type, next);
}

} // namespace vkmini::reader
