#include "edit/adapt.hpp"

#include "edit/editor.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

namespace vkconst {
namespace {

// The operands of OpTypeImage.
constexpr std::size_t kTexelType = 1, kDim = 2, kDepth = 3, kUse = 6, kFormat = 7;

/// A module may not declare a type twice. Vulkan ignores "depth", so that can tell them apart.
void keepDistinct(Editor& module, Op& image) {
    const auto isTwin = [&](const Op& other) {
        return &other != &image && other.opcode == spv::OpTypeImage &&
               std::ranges::equal(std::span(other.operands).subspan(1),
                                  std::span(image.operands).subspan(1));
    };
    if (std::ranges::any_of(module.globals, isTwin))
        image.operands[kDepth] = image.operands[kDepth] == 0 ? 2 : 0;
}

void nameImageFormats(Editor& module) {
    for (Op& op : module.globals) {
        if (op.opcode != spv::OpTypeImage || op.operands[kUse] != 2 ||
            op.operands[kDim] == spv::DimSubpassData ||
            op.operands[kFormat] != spv::ImageFormatUnknown)
            continue;
        const Op& texel = *module.typeAt(op.operands[kTexelType]);
        const bool isSigned = texel.operands.back() == 1;
        if (texel.opcode == spv::OpTypeFloat) {
            op.operands[kFormat] = spv::ImageFormatRgba32f;
        } else if (texel.operands[1] == 64) {
            op.operands[kFormat] = isSigned ? spv::ImageFormatR64i : spv::ImageFormatR64ui;
        } else {
            op.operands[kFormat] = isSigned ? spv::ImageFormatRgba32i : spv::ImageFormatRgba32ui;
        }
        keepDistinct(module, op);
    }
}

std::uint32_t fragCoordOf(Editor& module, std::uint32_t vec4) {
    for (const auto& [id, builtIn] : module.decorated(spv::DecorationBuiltIn)) {
        if (builtIn != spv::BuiltInFragCoord) continue;
        for (Op& op : module.preamble) { // it may be declared and not listed
            if (op.opcode == spv::OpEntryPoint && op.operands[0] == spv::ExecutionModelFragment &&
                std::ranges::count(std::span(op.operands).subspan(3), id) == 0)
                op.operands.push_back(id);
        }
        return id;
    }
    const std::uint32_t variable = module.addVariable(vec4, spv::StorageClassInput);
    module.decorate(variable, spv::DecorationBuiltIn, {spv::BuiltInFragCoord});
    return variable;
}

void fetchInputAttachments(Editor& module) {
    std::set<std::uint32_t> attachments; // their types, and then the values of those types
    for (Op& op : module.globals) {
        if (op.opcode != spv::OpTypeImage || op.operands[kDim] != spv::DimSubpassData) continue;
        op.operands[kDim] = spv::Dim2D;
        op.operands[kUse] = 1;
        keepDistinct(module, op);
        attachments.insert(op.operands[0]);
    }
    if (attachments.empty()) return;
    std::erase_if(module.preamble, [](const Op& op) {
        return op.opcode == spv::OpCapability && op.operands[0] == spv::CapabilityInputAttachment;
    });
    std::erase_if(module.annotations, [](const Op& op) {
        return op.opcode == spv::OpDecorate &&
               op.operands[1] == spv::DecorationInputAttachmentIndex;
    });
    const std::uint32_t real = module.type(spv::OpTypeFloat, {32});
    const std::uint32_t vec2 = module.type(spv::OpTypeVector, {real, 2});
    const std::uint32_t vec4 = module.type(spv::OpTypeVector, {real, 4});
    const std::uint32_t ivec2 =
        module.type(spv::OpTypeVector, {module.type(spv::OpTypeInt, {32, 1}), 2});
    const std::uint32_t fragCoord = fragCoordOf(module, vec4);
    std::vector<Op> code;
    for (Op& op : module.code) {
        if ((op.opcode == spv::OpLoad || op.opcode == spv::OpFunctionParameter ||
             op.opcode == spv::OpCopyObject) &&
            attachments.contains(op.operands[0]))
            attachments.insert(op.operands[1]);
        if (op.opcode == spv::OpImageRead && attachments.contains(op.operands[2])) {
            const std::array ids{module.newId(), module.newId(), module.newId()};
            code.insert(code.end(), {{spv::OpLoad, {vec4, ids[0], fragCoord}},
                                     {spv::OpVectorShuffle, {vec2, ids[1], ids[0], ids[0], 0, 1}},
                                     {spv::OpConvertFToS, {ivec2, ids[2], ids[1]}}});
            op.opcode = spv::OpImageFetch;
            op.operands[3] = ids[2];
        }
        code.push_back(std::move(op));
    }
    module.code = std::move(code);
}

void shortenBindlessArrays(Editor& module) {
    const auto bindings = module.decorated(spv::DecorationBinding);
    std::map<std::uint32_t, std::uint32_t> literals;
    std::map<std::uint32_t, std::uint32_t> elements; // of the variables to shorten
    for (const Op& op : module.globals) {
        if (op.opcode == spv::OpConstant) literals[op.operands[1]] = op.operands[2];
        if (op.opcode != spv::OpVariable || !bindings.contains(op.operands[1])) continue;
        const Op* array = module.typeAt(module.typeAt(op.operands[0])->operands[2]);
        if (array != nullptr && (array->opcode == spv::OpTypeRuntimeArray ||
                                 (array->opcode == spv::OpTypeArray &&
                                  literals[array->operands[2]] > 2 * kBindlessLength)))
            elements[op.operands[1]] = array->operands[1];
    }
    if (elements.empty()) return;
    const std::uint32_t length = module.uintConstant(kBindlessLength);
    const std::uint32_t mask = module.uintConstant(kBindlessLength - 1);
    for (const auto& [variable, element] : elements) { // declared again, after their new types
        const auto old = std::ranges::find_if(module.globals, [&](const Op& op) {
            return op.opcode == spv::OpVariable && op.operands[1] == variable;
        });
        const std::uint32_t storage = old->operands[2];
        module.globals.erase(old);
        const std::uint32_t pointer = module.type(
            spv::OpTypePointer, {storage, module.type(spv::OpTypeArray, {element, length})});
        module.globals.push_back({spv::OpVariable, {pointer, variable, storage}});
    }
    const std::uint32_t number = module.type(spv::OpTypeInt, {32, 0});
    std::vector<Op> code;
    for (Op& op : module.code) {
        if ((op.opcode == spv::OpAccessChain || op.opcode == spv::OpInBoundsAccessChain) &&
            op.operands.size() > 3 && elements.contains(op.operands[2])) {
            const std::uint32_t wrapped = module.newId();
            code.push_back({spv::OpBitwiseAnd,
                            {number, wrapped, std::exchange(op.operands[3], wrapped), mask}});
        }
        code.push_back(std::move(op));
    }
    module.code = std::move(code);
    std::erase_if(module.preamble, [](const Op& op) {
        return op.opcode == spv::OpCapability &&
               op.operands[0] == spv::CapabilityRuntimeDescriptorArray;
    });
}

/// HLSL numbers its buffers, textures and samplers apart, and engines move them when they load.
void separateBindings(Editor& module) {
    auto sets = module.decorated(spv::DecorationDescriptorSet);
    auto bindings = module.decorated(spv::DecorationBinding);
    const auto oldStyleStorage = module.decorated(spv::DecorationBufferBlock);
    std::uint32_t free = 0;
    for (const auto& [id, binding] : bindings) free = std::max(free, binding + 1);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::map<Words, std::uint32_t>> kindsAt;
    for (const Op& op : module.globals) {
        if (op.opcode != spv::OpVariable || !bindings.contains(op.operands[1])) continue;
        const Op* type = module.typeAt(module.typeAt(op.operands[0])->operands[2]);
        while (type != nullptr &&
               (type->opcode == spv::OpTypeArray || type->opcode == spv::OpTypeRuntimeArray))
            type = module.typeAt(type->operands[1]);
        if (type == nullptr) continue;
        // Blocks of one kind may share a buffer. Images of two types cannot share a view.
        const std::uint32_t id = type->operands[0];
        const Words kind{op.operands[2], type->opcode != spv::OpTypeStruct ? id
                                         : oldStyleStorage.contains(id)    ? 1
                                                                           : 0};
        std::uint32_t& binding = bindings[op.operands[1]];
        auto& kinds = kindsAt[{sets[op.operands[1]], binding}];
        if (!kinds.contains(kind)) kinds.emplace(kind, kinds.empty() ? binding : free++);
        binding = kinds[kind];
    }
    for (Op& op : module.annotations) {
        if (op.opcode == spv::OpDecorate && op.operands[1] == spv::DecorationBinding)
            op.operands[2] = bindings[op.operands[0]];
    }
}

void keepOneEntryPoint(Editor& module, std::size_t index) {
    std::uint32_t function = 0;
    std::size_t seen = 0;
    std::erase_if(module.preamble, [&](const Op& op) {
        if (op.opcode == spv::OpExecutionMode || op.opcode == spv::OpExecutionModeId)
            return op.operands[0] != function;
        if (op.opcode != spv::OpEntryPoint) return false;
        if (seen++ != index) return true;
        function = op.operands[1];
        return false;
    });
}

} // namespace

vkmini::Spirv adapted(const vkmini::Spirv& spirv, std::size_t entryIndex) {
    Editor module(spirv);
    keepOneEntryPoint(module, entryIndex);
    nameImageFormats(module);
    fetchInputAttachments(module);
    shortenBindlessArrays(module);
    separateBindings(module);
    return module.finish();
}

vkmini::Spirv withSecondSourceAt(const vkmini::Spirv& spirv, std::uint32_t location) {
    Editor module(spirv);
    auto indices = module.decorated(spv::DecorationIndex);
    for (Op& op : module.annotations) {
        if (op.opcode != spv::OpDecorate || indices[op.operands[0]] == 0) continue;
        if (op.operands[1] == spv::DecorationLocation) op.operands[2] = location;
        if (op.operands[1] == spv::DecorationIndex) op.operands[2] = 0;
    }
    return module.finish();
}

vkmini::Spirv withConstantIds(const vkmini::Spirv& spirv,
                              const std::map<std::uint32_t, std::uint32_t>& changes) {
    Editor module(spirv);
    for (auto& [opcode, in] : module.annotations) {
        if (opcode == spv::OpDecorate && in[1] == spv::DecorationSpecId && changes.contains(in[2]))
            in[2] = changes.at(in[2]);
    }
    return module.finish();
}

} // namespace vkconst
