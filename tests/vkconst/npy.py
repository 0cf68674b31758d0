"""NumPy's file format, written from its description, so that the tests need no NumPy."""

import ast
import struct

CODES = {"f2": "e", "f4": "f", "f8": "d", "i4": "i", "i8": "q", "u1": "B", "u2": "H", "u4": "I"}


def encode(values, kind="<f4", shape=None, fortran_order=False, version=1):
    values = list(values)
    header = {"descr": kind, "fortran_order": fortran_order, "shape": shape or (len(values),)}
    text = f"{header}\n".encode()
    length = struct.pack("<H" if version == 1 else "<I", len(text))
    data = struct.pack(f"{kind[0].replace('|', '<')}{len(values)}{CODES[kind[1:]]}", *values)
    return b"\x93NUMPY" + bytes([version, 0]) + length + text + data


def encode_structs(members, code, rows):
    """`members` as NumPy lists them; `code` packs one row."""
    text = f"{ {'descr': members, 'fortran_order': False, 'shape': (len(rows),)} }\n".encode()
    data = b"".join(struct.pack(code, *row) for row in rows)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text + data


def decode(file):
    """The type, the shape and the values."""
    data = file.read_bytes()
    magic, length = struct.unpack("<8sH", data[:10])
    header = ast.literal_eval(data[10 : 10 + length].decode())
    if magic != b"\x93NUMPY\1\0" or (10 + length) % 64 or header["fortran_order"]:
        raise ValueError(f"{file} has a header that NumPy would not write")
    code = "<" + CODES[header["descr"][1:]]
    values = [value for (value,) in struct.iter_unpack(code, data[10 + length :])]
    return header["descr"], header["shape"], values
