"""Writes the table. Usage: VK.XML SPIRV.CORE.GRAMMAR.JSON OUTPUT"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from .registry import CORE_VERSIONS, Registry

HEADER = """\
// Written by scripts/registry from the Vulkan registry {version}. Do not edit.
// It names no Vulkan type, so a build on older headers can still enable newer features.
#pragma once

#include <cstdint>
#include <string_view>

// clang-format off
namespace vkmini::registry {{

// Lists are names with spaces between. Where `anyOf` is empty, Vulkan 1.3 is enough.

struct Capability {{ std::uint32_t number; std::string_view name, anyOf; }};
inline constexpr Capability kCapabilities[] = {{
{capabilities}
}};

struct SpirvExtension {{ std::string_view name, anyOf; }};
inline constexpr SpirvExtension kSpirvExtensions[] = {{
{spirv_extensions}
}};

/// After sType and pNext it has a VkBool32 for each member. The core ones have no extension.
struct FeatureStruct {{ std::int32_t type; std::string_view extension, members; }};
inline constexpr FeatureStruct kFeatureStructs[] = {{
{structs}
}};

struct Extension {{ std::string_view name, dependencies; }};
inline constexpr Extension kDependentExtensions[] = {{
{dependencies}
}};

}} // namespace vkmini::registry

/// Calls X(name, member, mask) for each property. The member is v11's or v12's.
#define VKMINI_REGISTRY_PROPERTIES(X) \\
{properties}
// clang-format on
"""


class Table:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.structs = registry.feature_structs()
        self.properties: dict[str, str] = {}
        self.used_extensions: set[str] = set()
        # The first struct to have a feature gives it the plain name; later ones add the extension.
        self.names: dict[tuple[str, str], str] = {}
        taken: set[str] = set()
        for struct in self.structs:
            for member in struct.members:
                qualified = f"{struct.extension}.{member}"
                self.names[struct.name, member] = qualified if member in taken else member
                taken.add(member)

    def features_of(self, extension: str) -> list[str]:
        structs = (struct for struct in self.structs if struct.extension == extension)
        return [self.names[struct.name, member] for struct in structs for member in struct.members]

    def property_name(self, enable: Element) -> list[str]:
        group = {"VkPhysicalDeviceVulkan11Properties": "v11"}.get(enable.attrib["property"], "v12")
        member, value = enable.attrib["member"], enable.attrib["value"]
        name, mask = (member, 1) if value == "VK_TRUE" else (value, self.registry.values[value])
        self.properties[name] = f"{group}.{member}, {mask:#x}U"
        return [name]

    def names_for(self, enable: Element) -> list[str]:
        if "property" in enable.attrib:
            return self.property_name(enable)
        self.used_extensions.update(enable.get("requires", enable.get("extension", "")).split(","))
        if "struct" in enable.attrib:
            feature = enable.attrib["feature"]
            name = self.names.get((self.registry.unaliased(enable.attrib["struct"]), feature))
            # A feature of Vulkan 1.4, or of a struct that the core replaced, goes by its name.
            return [name or feature] if feature in self.names.values() else []
        extension = enable.get("extension", "")
        if extension not in self.registry.extensions:
            return []
        # The registry names only the extension for these, and the specification wants a feature.
        return (self.features_of(extension) if "_shader_" in extension else []) or [extension]

    def any_of(self, entry: Element) -> str | None:
        """None if nothing that a Vulkan 1.3 program can enable allows it."""
        versions = {enable.get("version", "").replace("_API", "") for enable in entry}
        if versions & CORE_VERSIONS:
            return ""
        names = (name for enable in entry for name in self.names_for(enable))
        return " ".join(dict.fromkeys(names)) or None

    def is_worth_listing(self, extension: str) -> bool:
        vendor = extension.split("_")[1] if extension else "KHR"
        return vendor in ("KHR", "EXT") or extension in self.used_extensions


def capability_numbers(grammar: Path) -> dict[str, int]:
    kinds = json.loads(grammar.read_text(encoding="utf-8"))["operand_kinds"]
    (capabilities,) = (kind["enumerants"] for kind in kinds if kind["kind"] == "Capability")
    return {
        name: each["value"]
        for each in capabilities
        for name in (each["enumerant"], *each.get("aliases", []))
    }


def rows(items: Iterable[tuple[object, ...]]) -> str:
    return "\n".join("    {" + ", ".join(map(json.dumps, item)) + "}," for item in items)


def header(registry: Registry, numbers: dict[str, int]) -> str:
    table = Table(registry)
    capabilities: dict[int, tuple[str, list[str]]] = {}  # aliases share a number
    for entry in registry.spirv_entries("spirvcapability"):
        name = entry.attrib["name"]
        if name in numbers and (any_of := table.any_of(entry)) is not None:
            capabilities.setdefault(numbers[name], (name, []))[1].append(any_of)
    extensions = [
        (entry.attrib["name"], any_of)
        for entry in registry.spirv_entries("spirvextension")
        if (any_of := table.any_of(entry)) is not None
    ]
    return HEADER.format(
        version=registry.version(),
        capabilities=rows(
            (number, name, " ".join(dict.fromkeys(" ".join(lists).split())) if all(lists) else "")
            for number, (name, lists) in sorted(capabilities.items())
        ),
        spirv_extensions=rows(sorted(extensions)),
        structs=rows(
            (s.structure_type, s.extension, " ".join(table.names[s.name, m] for m in s.members))
            for s in table.structs
            if table.is_worth_listing(s.extension)
        ),
        dependencies=rows(
            (name, " ".join(dependencies))
            for name in sorted(registry.extensions)
            if table.is_worth_listing(name) and (dependencies := registry.dependencies(name))
        ),
        properties=" \\\n".join(f'    X("{k}", {v})' for k, v in table.properties.items()),
    )


if __name__ == "__main__":
    xml, grammar, output = map(Path, sys.argv[1:])
    output.write_text(header(Registry(xml), capability_numbers(grammar)), encoding="utf-8")
