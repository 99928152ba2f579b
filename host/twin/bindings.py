"""Writes the C glue of tinygauss._twin from the headers: bindings.py OUTPUT.c HEADER..."""

import re
import sys
from pathlib import Path

from cffi import FFI

CPLUSPLUS_ONLY = re.compile(r"#ifdef __cplusplus.*?#endif", re.DOTALL)
# cffi takes a plain integer #define, and no other directive.
OTHER_DIRECTIVES = re.compile(r"^#(?!define \w+ \d+u?\b).*$", re.MULTILINE)

output, *headers = map(Path, sys.argv[1:])
ffi = FFI()
for header in headers:
    ffi.cdef(OTHER_DIRECTIVES.sub("", CPLUSPLUS_ONLY.sub("", header.read_text(encoding="utf-8"))))
ffi.set_source("tinygauss._twin", "".join(f'#include "{header.name}"\n' for header in headers))
ffi.emit_c_code(str(output))
