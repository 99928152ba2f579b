"""ST's register descriptions. They are under ST's licence, so they are downloaded and cached."""

import functools
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.etree import ElementTree

import platformdirs
from filelock import FileLock

from tinygauss.files import write_file
from tinygauss.toolchain.download import SourceDistribution, download_files

FILES = {
    "STM32F407": "STM32F40x.svd",
    "STM32F411": "STM32F411xx.svd",
    "STM32F446": "STM32F446x.svd",
}
SOURCE = SourceDistribution(
    "cmsis-svd", "0.4", "b5f439fc6bbc43c9b56dd822f1f764359d503c685a42f913a1cfc2a3c6c42b2c"
)


@dataclass(frozen=True)
class Description:
    values: dict[str, int]
    """Addresses, masks and interrupt numbers: RCC_CR, RCC_CR_HSEON, USART2_IRQ."""
    at_reset: dict[str, int]


@functools.cache
def describe(chip):
    root = ElementTree.parse(_download() / FILES[chip]).getroot()
    peripherals = {element.findtext("name"): element for element in root.iter("peripheral")}
    values, at_reset = {}, {}
    for interrupt in root.iter("interrupt"):
        name = interrupt.findtext("name").removesuffix("_IRQ")
        values[f"{name}_IRQ"] = _number(interrupt, "value")
    for prefix, peripheral in peripherals.items():
        for register in peripherals[peripheral.get("derivedFrom", prefix)].iter("register"):
            name = f"{prefix}_{register.findtext('name')}".replace("DBG_DBGMCU", "DBGMCU")
            values[name] = _number(peripheral, "baseAddress") + _number(register, "addressOffset")
            at_reset[name] = int(register.findtext("resetValue", "0"), 16)
            for field in register.iter("field"):
                width = _number(field, "bitWidth")
                mask = (1 << width) - 1 << _number(field, "bitOffset")
                key = f"{name}_{field.findtext('name')}"
                if width == 1 and prefix == "RCC" and not key.endswith("EN"):
                    key = re.sub(r"\d$", "", key)  # PLLM is given as PLLM0 to PLLM5
                values[key] = values.get(key, 0) | mask
    return Description(values, at_reset)


def _number(element, tag):
    return int(element.findtext(tag), 0)


def _download():
    folder = platformdirs.user_cache_path("tinygauss-tests", ensure_exists=True)
    with FileLock(folder / "svd.lock"):
        missing = [name for name in FILES.values() if not (folder / name).exists()]
        if missing:
            files = download_files(SOURCE, [f"cmsis_svd/data/STMicro/{name}" for name in missing])
            for path, content in files.items():
                write_file(folder / PurePosixPath(path).name, content)
    return folder
