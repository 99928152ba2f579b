"""A firmware image as an output."""

from tinygauss.files.output import OutputKind


def _is_our_image(content: bytes) -> bool:
    """A user's own firmware may hold the library's symbols, but not those of the benchmark."""
    return content.startswith(b"\x7fELF") and b"fill_textbook_polar\0" in content


IMAGE = OutputKind("a firmware image", (".elf", ".axf"), _is_our_image)
