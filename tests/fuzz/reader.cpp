// libFuzzer target: any bytes give a reflection and a header, or an Error. scripts/fuzz runs it.
#include "base/bytes.cpp"
#include "base/text.cpp"
#include "declarations.cpp"
#include "identifiers.cpp"
#include "spirv/evaluator.cpp"
#include "spirv/member.cpp"
#include "spirv/needs.cpp"
#include "spirv/number.cpp"
#include "spirv/reflection.cpp"
#include "spirv/stage.cpp"
#include "spirv/type_table.cpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const vkmini::Spirv spirv =
            vkmini::spirvFromBytes(vkmini::bytesOf<std::uint8_t>({data, size}));
        const vkmini::Reflection module = vkmini::reflect(spirv);
        vkmini::needsOf(spirv);
        vkconst::declarationsFor(module);
        vkmini::ConstantBits values;
        for (const vkmini::SpecConstant& constant : module.constants)
            values[constant.id] = spirv[2] + constant.id;
        vkmini::reflect(spirv, values);
    } catch (const vkmini::Error&) {
        return 0;
    }
    return 0;
}
