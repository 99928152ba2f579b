"""Recognises formats that we do not handle: inputs by their first bytes, outputs by name."""

import re
from pathlib import Path

from tinygauss.errors import InputError

# For each remedy, what the file may be and a pattern for its start.
_SIGNATURES = {
    "Unpack it first": {
        "compressed with gzip": rb"\x1f\x8b\x08[\x00-\x1f]",
        "compressed with bzip2": rb"BZh\d1AY",
        "compressed with xz": rb"\xfd7zXZ\x00",
        "compressed with Zstandard": rb"\x28\xb5\x2f\xfd",
        "an archive": rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar",
    },
    "Save one array with numpy.save": {"a .npz archive": rb"PK\x03\x04.{26}[^\x00]{1,99}\.npy"},
    "Save it as CSV, or unpack it": {"a workbook or an archive": rb"PK\x03\x04|\xd0\xcf\x11\xe0"},
    "Export the numbers as CSV": {
        "a MATLAB .mat file": rb"MATLAB \d\.\d MAT-file",
        "an HDF5 or NetCDF file": rb"\x89HDF\r\n|CDF[\x01\x02]",
        "a Parquet or Arrow file": rb"PAR1|ARROW1",
        "a TDMS file": rb"TDSm",
        "a FITS file": rb"SIMPLE  = ",
        "an SQLite database": rb"SQLite format 3",
        "a PDF document": rb"%PDF-",
        "a picture": rb"\x89PNG|\xff\xd8\xff[\xe0\xe1]|II\*\x00\x08\x00|MM\x00\*\x00\x00",
        "JCAMP-DX with several intensities a line": rb".*##XYDATA= ?\(X\+\+",
    },
    "Export one plane's angles and intensities as CSV": {
        "an IES photometric file": rb"(?:\xef\xbb\xbf)?IES(?:NA|:)|(?:.*\n)?TILT=(?:NONE|INCLUDE)",
    },
    "Save it as WAV": {"FLAC, Ogg, MP3 or AIFF": rb"fLaC|OggS|ID3[\x02-\x04]\x00|FORM....AIF"},
}
SIGNATURE_BYTES = 4096

# Names that promise a format. Any other, such as .f32 or .001, promises none.
_SUFFIXES = """
    .7z .bz2 .gz .lz4 .rar .tar .tgz .xz .z .zip .zst
    .arrow .avro .db .feather .fits .h5 .hdf .hdf5 .ies .mat .nc .npy .npz .parquet .pickle .pkl
    .pt .rds .sqlite .tdms .wfm
    .csv .ini .ipynb .json .jsonl .log .md .ndjson .toml .tsv .txt .xml .yaml .yml
    .doc .docx .htm .html .ods .odt .pdf .pptx .rtf .tex .xls .xlsb .xlsm .xlsx
    .bmp .eps .gif .jpeg .jpg .png .svg .tif .tiff .webp
    .aac .aif .aiff .au .caf .flac .m4a .mp3 .mp4 .ogg .opus .w64 .wav .wave
    .c .cc .cpp .h .hpp .inc .ino .js .m .py .rs .s .sh
    .axf .dfu .elf .exe .hex .srec .uf2
"""
RAW_SUFFIXES = (".bin", ".raw", ".pcm", ".dat")


def refuse_unread(name: str, start: bytes) -> None:
    """Raise InputError for a known format. Read as text or raw samples, it would give wrong
    numbers.
    """
    for remedy, kinds in _SIGNATURES.items():
        for kind, signature in kinds.items():
            if re.match(signature, start, re.DOTALL):
                raise InputError(f"{name} is {kind}, which tinygauss does not read. {remedy}.")


def refuse_unwritten(name: str, what: str, suffixes: tuple[str, ...]) -> None:
    """Refuse a name that promises a format other than those of `suffixes`."""
    suffix = Path(name).suffix.lower()
    if suffix in (*_SUFFIXES.split(), *RAW_SUFFIXES) and suffix not in suffixes:
        *others, last = suffixes
        choice = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"Cannot write {what} as {suffix}. Give a name that ends in {choice}.")
