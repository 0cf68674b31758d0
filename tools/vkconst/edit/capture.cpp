#include "edit/capture.hpp"

#include "edit/editor.hpp"

#include <cstring>
#include <set>

namespace vkconst {
namespace {

class Capture {
public:
    explicit Capture(Editor& module)
        : module_(module), builtIns_(module.decorated(spv::DecorationBuiltIn)) {
        for (const Op& op : module.preamble) {
            if (op.opcode == spv::OpName)
                names_[{op.operands[0], kWhole}] = instructionOf(op).text(1);
            if (op.opcode == spv::OpMemberName)
                names_[{op.operands[0], op.operands[1]}] = instructionOf(op).text(2);
        }
        for (const auto& [opcode, in] : module.annotations) {
            if (opcode == spv::OpMemberDecorate && in[2] == spv::DecorationBuiltIn)
                memberBuiltIns_[{in[0], in[1]}] = in[3];
        }
        std::vector<Op> outputs;
        for (const Op& op : module.globals) {
            if (op.opcode == spv::OpConstant || op.opcode == spv::OpSpecConstant)
                literals_[op.operands[1]] = op.operands[2];
            if (op.opcode == spv::OpVariable && op.operands[2] == spv::StorageClassOutput)
                outputs.push_back(op);
        }
        locations_ = module.decorated(spv::DecorationLocation);
        for (const auto& [opcode, in] : module.code) {
            if (opcode == spv::OpAccessChain && in.size() > 3 && literals_.contains(in[3]))
                used_.emplace(in[2], literals_.at(in[3]));
        }
        for (const Op& variable : outputs) addVariable(variable.operands[1], pointeeOf(variable));
    }

    void declareBuffer(std::uint32_t binding) {
        const std::uint32_t vertex = module_.newId(), array = module_.newId();
        Words members{vertex};
        for (std::uint32_t i = 0; i < leaves_.size(); ++i) {
            members.push_back(leaves_[i].type);
            module_.annotations.push_back(
                {spv::OpMemberDecorate, {vertex, i, spv::DecorationOffset, i * kLeafBytes}});
            name(spv::OpMemberName, {vertex, i}, leaves_[i].name);
        }
        module_.globals.push_back({spv::OpTypeStruct, members});
        module_.globals.push_back({spv::OpTypeRuntimeArray, {array, vertex}});
        module_.decorate(array, spv::DecorationArrayStride,
                         {static_cast<std::uint32_t>(leaves_.size()) * kLeafBytes});
        buffer_ = module_.addBlock({array}, binding, spv::StorageClassStorageBuffer);
        name(spv::OpName, {buffer_}, "outputs");
        name(spv::OpMemberName, {pointeeOf(module_.globals.back()), 0}, "vertices");
    }

    void appendStores(std::vector<Op>& code) {
        const auto [variable, indexType] = vertexIndex();
        const std::uint32_t vertex = module_.newId();
        code.push_back({spv::OpLoad, {indexType, vertex, variable}});
        for (std::uint32_t i = 0; i < leaves_.size(); ++i) {
            const Leaf& leaf = leaves_[i];
            const std::uint32_t from = module_.newId(), value = module_.newId(),
                                to = module_.newId();
            Words chain{module_.type(spv::OpTypePointer, {spv::StorageClassOutput, leaf.type}),
                        from};
            chain.insert(chain.end(), leaf.path.begin(), leaf.path.end());
            code.push_back({spv::OpAccessChain, chain});
            code.push_back({spv::OpLoad, {leaf.type, value, from}});
            code.push_back(
                {spv::OpAccessChain,
                 {module_.type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, leaf.type}), to,
                  buffer_, module_.uintConstant(0), vertex, module_.uintConstant(i)}});
            code.push_back({spv::OpStore, {to, value}});
        }
    }

    bool isEmpty() const { return leaves_.empty(); }

private:
    static constexpr std::uint32_t kWhole = UINT32_MAX, kLeafBytes = 16;

    /// A vector or a scalar among the outputs.
    struct Leaf {
        std::string name;
        std::uint32_t type;
        Words path; ///< the variable, and its indices
    };

    std::uint32_t pointeeOf(const Op& variable) {
        return module_.typeAt(variable.operands[0])->operands[2];
    }

    void addVariable(std::uint32_t id, std::uint32_t type) {
        const std::string location =
            locations_.contains(id) ? fmt::format("@{}", locations_.at(id)) : "";
        addLeaves({names_[{id, kWhole}] + location, type, {id}});
        if (memberBuiltIns_.contains({type, 0})) return;
        // One that the shader does not write would be undefined. It is declared again, after its
        // zero.
        const auto declared = std::ranges::find_if(module_.globals, [&](const Op& op) {
            return op.opcode == spv::OpVariable && op.operands[1] == id && op.operands.size() == 3;
        });
        if (declared == module_.globals.end()) return;
        Op variable = *declared;
        module_.globals.erase(declared);
        module_.globals.push_back(
            {spv::OpConstantNull, {type, variable.operands.emplace_back(module_.newId())}});
        module_.globals.push_back(variable);
    }

    void addLeaves(const Leaf& whole) {
        constexpr std::size_t kMostLeaves = 256;
        const auto [opcode, in] = *module_.typeAt(whole.type);
        const auto addPart = [&](std::uint32_t index, std::uint32_t type, std::string name) {
            Leaf part{std::move(name), type, whole.path};
            part.path.push_back(module_.uintConstant(index));
            addLeaves(part);
        };
        if (opcode == spv::OpTypeStruct) {
            for (std::uint32_t i = 0; i + 1 < in.size(); ++i) {
                const auto builtIn = memberBuiltIns_.find({whole.type, i});
                if (builtIn != memberBuiltIns_.end() && !used_.contains({whole.path[0], i}))
                    continue;
                addPart(i, in[i + 1],
                        (whole.name.empty() ? "" : whole.name + '.') + names_[{whole.type, i}]);
            }
        } else if (opcode == spv::OpTypeArray || opcode == spv::OpTypeMatrix) {
            for (std::uint32_t i = 0; i < (opcode == spv::OpTypeArray ? literals_[in[2]] : in[2]);
                 ++i)
                addPart(i, in[1], fmt::format("{}_{}", whole.name, i));
        } else if (module_.typeAt(opcode == spv::OpTypeVector ? in[1] : whole.type)->operands[1] !=
                       32 ||
                   leaves_.size() == kMostLeaves) {
            throw vkmini::Error(
                "only {} outputs of 32 bits can be captured; give its fragment shader too",
                kMostLeaves);
        } else {
            leaves_.push_back(whole);
        }
    }

    /// The variable and its type.
    std::pair<std::uint32_t, std::uint32_t> vertexIndex() {
        for (const Op& op : module_.globals) {
            if (op.opcode != spv::OpVariable || !builtIns_.contains(op.operands[1]) ||
                builtIns_.at(op.operands[1]) != spv::BuiltInVertexIndex)
                continue;
            Operands& listed =
                std::ranges::find(module_.preamble, spv::OpEntryPoint, &Op::opcode)->operands;
            if (std::count(listed.begin() + 3, listed.end(), op.operands[1]) == 0)
                listed.push_back(op.operands[1]);
            return {op.operands[1], pointeeOf(op)};
        }
        const std::uint32_t type = module_.type(spv::OpTypeInt, {32, 1});
        const std::uint32_t variable = module_.addVariable(type, spv::StorageClassInput);
        module_.decorate(variable, spv::DecorationBuiltIn, {spv::BuiltInVertexIndex});
        builtIns_[variable] = spv::BuiltInVertexIndex;
        return {variable, type};
    }

    void name(spv::Op opcode, Words operands, const std::string& text) {
        const std::size_t start = operands.size();
        operands.resize(start + text.size() / 4 + 1);
        std::memcpy(&operands[start], text.data(), text.size());
        module_.preamble.insert(
            std::ranges::find(module_.preamble, spv::OpModuleProcessed, &Op::opcode),
            {opcode, operands});
    }

    using Member = std::pair<std::uint32_t, std::uint32_t>; ///< an id, and a member of it or kWhole
    Editor& module_;
    std::map<std::uint32_t, std::uint32_t> builtIns_, literals_, locations_;
    std::set<Member> used_; // of variables; a block of built-ins lists more than a shader writes
    std::map<Member, std::uint32_t> memberBuiltIns_;
    std::map<Member, std::string> names_;
    std::vector<Leaf> leaves_;
    std::uint32_t buffer_ = 0;
};

} // namespace

vkmini::Spirv withOutputsCaptured(const vkmini::Spirv& spirv, std::uint32_t binding) {
    Editor module(spirv);
    Capture capture(module);
    if (capture.isEmpty()) return spirv;
    capture.declareBuffer(binding);
    const std::uint32_t entry =
        std::ranges::find(module.preamble, spv::OpEntryPoint, &Op::opcode)->operands[1];
    std::vector<Op> code;
    std::uint32_t function = 0;
    for (Op& op : module.code) {
        if (op.opcode == spv::OpFunction) function = op.operands[1];
        if (op.opcode == spv::OpReturn && function == entry) capture.appendStores(code);
        code.push_back(std::move(op));
    }
    module.code = std::move(code);
    return module.finish();
}

} // namespace vkconst
