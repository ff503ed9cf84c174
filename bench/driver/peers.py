"""The peers, and how their programs are called."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

BENCH = Path(__file__).resolve().parent.parent


def anywhere(device):
    return True


def on_cpu(device):
    return device["kind"] == "cpu"


def on_cuda(device):
    return "CUDA" in device["platform"]


@dataclass
class Peer:
    key: str
    name: str
    runs_on: Callable
    python: str = ""  # A script in peers/ and its first argument, for a peer that is not compiled.


PEERS = [
    Peer("sinter", "Sinter", anywhere),
    Peer("opencl", "by hand", anywhere),
    Peer("compute", "Boost.Compute", anywhere),
    Peer("viennacl", "ViennaCL", anywhere),
    Peer("eigen", "Eigen", on_cpu),
    Peer("openmp", "OpenMP", on_cpu),
    Peer("std", "std", on_cpu),
    Peer("cub", "CUB", on_cuda),
    Peer("cusparse", "cuSPARSE", on_cuda),
    Peer("thrust", "Thrust", on_cuda),
    Peer("pytorch", "PyTorch", on_cuda, "pytorch.py eager"),
    Peer("torch.compile", "torch.compile", on_cuda, "pytorch.py compiled"),
]


def call(peer, build, arguments, selector="", timeout=None):
    """The objects that a peer's program printed, and what went wrong if it did not end well."""
    command = [build / f"bench_{peer.key}"]
    if peer.python:
        script, mode = peer.python.split()
        command = [sys.executable, BENCH / "peers" / script, mode]
    environment = {**os.environ, "SINTER_DEVICES": selector}
    # Two spinning threads on one core would lose a time slice a loop.
    if peer.key in ("eigen", "openmp", "std"):
        environment.setdefault("OMP_PROC_BIND", "spread")
    try:
        done = subprocess.run(
            command + arguments, env=environment, capture_output=True, timeout=timeout
        )
        output, trouble = done.stdout, None
        if done.returncode != 0:
            errors = done.stderr.decode(errors="replace").strip()[-2000:]
            trouble = errors or f"exit status {done.returncode}"
    except subprocess.TimeoutExpired as expired:
        output, trouble = expired.stdout or b"", f"stopped after {timeout} s"
    lines = output.decode(errors="replace").splitlines()
    return [json.loads(line) for line in lines if line[:2] == '{"' and line[-1] == "}"], trouble


def run_rows(peer, build, command, sizes, selector, timeout):
    """Each row's figures. After a crash, the row at fault fails and the rest start afresh."""
    results = {}
    while left := [name for name in sizes if name not in results]:
        requests = [f"{name}={sizes[name]}" for name in left]
        printed, trouble = call(peer, build, [command, *requests], selector, timeout)
        results.update({figures.pop("row"): figures for figures in printed})
        if len(printed) < len(left):
            results[left[len(printed)]] = {"failed": trouble or "no result"}
    return results
