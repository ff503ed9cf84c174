"""What a one-line program costs: the time to compile it, its errors, and its kernel builds."""

import os
import resource
import subprocess
import tempfile

from .peers import BENCH


def compile_file(setup, source):
    """The compiler's processor time in seconds, its status and its messages."""
    includes = [f"-I{folder}" for folder in setup["includes"].split(";") if folder]
    command = [setup["compiler"], "-std=c++20", "-O2", *includes, "-c", source, "-o", os.devnull]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, done.returncode, done.stderr


def compile_costs(setup, peers):
    figures = {}
    for key in ("sinter", "compute"):
        if key in peers:
            seconds, status, _ = compile_file(setup, BENCH / "one_line" / f"{key}.cpp")
            if status == 0:
                figures[f"{key}_seconds"] = seconds
    _, status, messages = compile_file(setup, BENCH.parent / "tests/misuse/add_string.cpp")
    if status != 0:
        figures["error_lines"] = len(messages.splitlines())
    return figures


def builds_in_two_runs(build, selector):
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "SINTER_DEVICES": selector, "SINTER_CACHE_DIR": cache}
        try:
            first, second = (
                int(subprocess.check_output(build / "bench_one_line", env=environment, timeout=60))
                for _ in range(2)
            )
        except (OSError, ValueError, subprocess.SubprocessError) as cause:
            return {"failed": str(cause)}
    return {"first_builds": first, "second_builds": second}
