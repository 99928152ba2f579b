"""How long the cycle model itself takes, in host CPU time. Run: python benchmarks/model.py"""

import time
from collections.abc import Callable

from tinygauss.job import Job
from tinygauss.targets.model import ModelTarget
from tinygauss.toolchain import firmware


def show(what: str, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    print(f"{what:<48}{time.process_time() - start:6.2f} s of host CPU time")


def main() -> None:
    image = firmware.build()
    show("boot", lambda: ModelTarget(image=image).close())
    job, textbook = Job(method="ziggurat"), Job(method="textbook-box-muller")
    with ModelTarget(image=image) as target:
        show("time 100 calls of 1024, ziggurat", lambda: target.time(job, 1024, 100))
        show("time 2000 calls of 16, ziggurat", lambda: target.time(job, 16, 2000))
        show("time 25 calls of 1024, textbook-box-muller", lambda: target.time(textbook, 1024, 25))
        show("profile 100 calls of 1024, ziggurat", lambda: target.profile(job, 1024, 100))
        show("stream 10^5", lambda: list(target.stream(job, 10**5)))
        show("checksum 10^7", lambda: target.checksum(job, 10**7))


if __name__ == "__main__":
    main()
