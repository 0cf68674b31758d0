"""vk.xml, as a program for Vulkan 1.3 sees it."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

CORE_VERSIONS = {f"VK_VERSION_1_{minor}" for minor in range(4)}
CORE_STRUCTS = [
    "VkPhysicalDeviceFeatures",
    *(f"VkPhysicalDeviceVulkan1{minor}Features" for minor in (1, 2, 3)),
]
# It may not be enabled together with the core feature that replaced it.
EXCLUDED = {"VK_EXT_buffer_device_address"}
FIRST_EXTENSION_VALUE, VALUES_PER_EXTENSION = 1_000_000_000, 1000


@dataclass
class FeatureStruct:
    name: str
    structure_type: int
    extension: str
    members: list[str]


class Registry:
    def __init__(self, path: Path) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.types = {t.get("name", ""): t for t in self.root.iterfind("types/type[@name]")}
        self.extensions = {
            e.attrib["name"]: e
            for e in self.root.iterfind("extensions/extension[@type='device']")
            if "vulkan" in e.attrib["supported"].split(",") and e.attrib["name"] not in EXCLUDED
        }
        self.values = self._enum_values()

    def version(self) -> str:
        text = "".join("".join(t.itertext()) for t in self.root.iterfind("types/type"))
        minor = re.findall(r"COMPLETE VK_MAKE_API_VERSION\(0, 1, (\d+)", text)[0]
        return f"1.{minor}." + str(re.findall(r"define VK_HEADER_VERSION (\d+)", text)[0])

    def _enum_values(self) -> dict[str, int]:
        values = {}
        for owner in self.root.iter():
            for enum in (*owner.iterfind("enum[@name]"), *owner.iterfind("require/enum")):
                name = enum.attrib["name"]
                if "offset" in enum.attrib and (
                    number := enum.get("extnumber", owner.get("number"))
                ):
                    first = FIRST_EXTENSION_VALUE + (int(number) - 1) * VALUES_PER_EXTENSION
                    values[name] = first + int(enum.attrib["offset"])
                elif "bitpos" in enum.attrib:
                    values[name] = 1 << int(enum.attrib["bitpos"])
                elif enum.get("value", "").isdigit():
                    values[name] = int(enum.attrib["value"])
        for enum in self.root.iterfind(".//enum[@alias]"):
            if enum.attrib["alias"] in values:
                values[enum.attrib["name"]] = values[enum.attrib["alias"]]
        return values

    def unaliased(self, name: str) -> str:
        while alias := self.types[name].get("alias"):
            name = alias
        return name

    def _feature_struct(self, name: str, extension: str) -> FeatureStruct:
        members = self.types[name].findall("member")
        structure_type = members[0].get("values", "VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2")
        flags = [m.findtext("name", "") for m in members if m.findtext("type") == "VkBool32"]
        return FeatureStruct(name, self.values[structure_type], extension, flags)

    def feature_structs(self) -> list[FeatureStruct]:
        """The core ones, then KHR's, EXT's and the vendors'; none that the core ones replace."""
        structs = {name: self._feature_struct(name, "") for name in CORE_STRUCTS}
        core = {member for struct in structs.values() for member in struct.members}
        for extension in sorted(self.extensions, key=_standard_first):
            for listed in self.extensions[extension].iterfind("require/type"):
                if not re.match(r"VkPhysicalDevice.*Features", listed.attrib["name"]):
                    continue
                name = self.unaliased(listed.attrib["name"])
                extends = self.types[name].get("structextends", "")
                if "VkPhysicalDeviceFeatures2" in extends and name not in structs:
                    struct = self._feature_struct(name, extension)
                    if not set(struct.members) <= core:
                        structs[name] = struct
        return list(structs.values())

    def _is_given(self, name: str) -> bool:
        """Whether it needs no device extension: part of Vulkan 1.3, or an instance extension."""
        if name in self.extensions:
            return self.extensions[name].get("promotedto") in CORE_VERSIONS
        return name in CORE_VERSIONS or not name.startswith("VK_VERSION_")

    def dependencies(self, extension: str) -> list[str]:
        """The device extensions that must be enabled with this one."""
        tokens = re.findall(r"[\w:]+|[(),+]", self.extensions[extension].get("depends", ""))
        direct = self._cheapest(tokens[::-1]) if tokens else []
        every = [name for each in direct for name in (*self.dependencies(each), each)]
        return list(dict.fromkeys(every))

    def _cheapest(self, rest: list[str]) -> list[str]:
        """Works through an expression, reversed. '+' is and, ',' is or; both go left to right."""

        def operand() -> list[str]:
            token = rest.pop()
            if token == "(":
                return self._cheapest(rest)
            return [] if self._is_given(token) else [token]

        result = operand()
        while rest and (operator := rest.pop()) != ")":
            other = operand()
            result = result + other if operator == "+" else min(result, other, key=self._cost)
        return result

    def _cost(self, names: list[str]) -> tuple[bool, int]:
        return any(name not in self.extensions for name in names), len(names)

    def spirv_entries(self, kind: str) -> list[Element]:
        return self.root.findall(f"*/{kind}")


def _standard_first(extension: str) -> int:
    return {"KHR": 0, "EXT": 1}.get(extension.split("_")[1], 2)
