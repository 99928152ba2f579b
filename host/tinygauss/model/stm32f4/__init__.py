"""The STM32F4 around the modelled core: clock tree, regulator, flash interface, pins and UART."""

from tinygauss.model.stm32f4.chip import Stm32f4

__all__ = ["Stm32f4"]
