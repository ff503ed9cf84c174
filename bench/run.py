#!/usr/bin/env python3
"""Builds and runs Sinter and its peers, and prints the tables. scripts/bench calls this."""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True

from driver import one_line, report, targets
from driver.peers import PEERS, call, run_rows

SINTER = PEERS[0]
KEYS = [peer.key for peer in PEERS]
CHECK_SIZE = 20_011


def parse_options():
    parser = argparse.ArgumentParser(prog="scripts/bench")
    add = parser.add_argument
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    add("--jobs", required=True, help=argparse.SUPPRESS)
    add("--device", action="append", help="a selector; may be repeated (default: gpu and cpu)")
    add("--rows", default="", help="a regular expression, searched for in the rows' names")
    add("--peers", help=f"with commas: {', '.join(KEYS[1:])}; or all (default: all but the last)")
    add("--only-sinter", action="store_true", help="no peer, but for the copy bandwidth")
    add("--size", type=int, help="run every row at this size")
    add("--check-only", action="store_true", help="check results at a small size; time nothing")
    add("--json", type=Path, help="where the results go (default: in the build folder)")
    add("--timeout", type=int, default=180, help="seconds for one peer on one device")
    options = parser.parse_args()

    # torch.compile takes longer to start than all the others take to run.
    peers = {None: KEYS[:-1], "all": KEYS}.get(options.peers) or options.peers.split(",")
    if unknown := set(peers) - set(KEYS):
        parser.error(f"no peer is called {', '.join(unknown)}")
    options.peers = {"sinter"} if options.only_sinter else {"sinter", *peers}
    options.json = options.json or options.build / "bench" / "results.json"
    options.programs = options.build / "bench"
    return options


def log(text):
    print(text, file=sys.stderr, flush=True)


def build(options, setup):
    """Builds as much as can be built, and returns the peers that could not be."""
    keys = [key for key in setup["peers"].split(";") if key in options.peers | {"opencl"}]
    programs = [f"bench_{key}" for key in (*keys, "one_line")]
    for program in programs:  # A failed build must not leave an old program to be timed.
        (options.programs / program).unlink(missing_ok=True)
    keep_going = ["-k", "0"] if (options.build / "build.ninja").exists() else ["-k"]
    command = ["cmake", "--build", options.build, "--parallel", options.jobs, "--target"]
    # Make builds named targets one after another, but those of `all` together.
    goals = ["all"] if keys == setup["peers"].split(";") else programs
    subprocess.run([*command, *goals, "--", *keep_going], stdout=sys.stderr)
    return {key for key in keys if not (options.programs / f"bench_{key}").exists()}


def list_rows(options, setup, broken):
    """Each usable peer's rows, and why each other peer is skipped."""
    offered, skipped = {}, {}
    for peer in PEERS:
        if peer.key not in options.peers | {"opencl"}:
            skipped[peer.key] = "not asked for"
        elif peer.key in broken:
            skipped[peer.key] = "it did not build"
        elif not peer.python and peer.key not in setup["peers"].split(";"):
            skipped[peer.key] = "not installed"
        else:
            rows, trouble = call(peer, options.programs, ["list"])
            if trouble:
                skipped[peer.key] = trouble
            else:
                offered[peer.key] = {row["row"]: row for row in rows}
    return offered, skipped


def find_devices(options):
    devices = []
    for selector in options.device or ["gpu", "cpu"]:
        found, trouble = call(SINTER, options.programs, ["device"], selector)
        if not found and options.device:
            sys.exit(trouble)
        devices += [device for device in found if device not in devices]
    return devices or sys.exit(trouble)


def choose_rows(options, device, offered):
    rows = {}
    for listed in offered.values():
        for name, row in listed.items():
            wanted = re.search(options.rows, name) or report.is_copy(name)
            if wanted and row.get(device["kind"]):
                size = options.size or (CHECK_SIZE if options.check_only else row[device["kind"]])
                about = {"row": name, "description": row["description"], "size": size}
                rows.setdefault(name, {**about, "bytes": row["bytes"] * size, "peers": {}})
    return rows


def run_device(options, device, offered, skipped):
    rows = choose_rows(options, device, offered)
    command = "check" if options.check_only else "time"
    peers = [peer for peer in PEERS if peer.runs_on(device)]
    for peer in peers:
        sizes = {
            name: row["size"]
            for name, row in rows.items()
            if name in offered.get(peer.key, {})
            and (peer.key in options.peers or report.is_copy(name))
        }
        if sizes:
            started = time.monotonic()
            results = run_rows(
                peer, options.programs, command, sizes, device["selector"], options.timeout
            )
            for name, figures in results.items():
                rows[name]["peers"][peer.key] = figures
            log(f"{peer.name} on {device['name']}: {time.monotonic() - started:.1f} s")

    rows = [row for row in rows.values() if row["peers"]]
    if re.search(options.rows, "second-run"):
        figures = one_line.builds_in_two_runs(options.programs, device["selector"])
        about = {"row": "second-run", "description": "source builds in two runs", "size": 1024}
        rows.append({**about, "bytes": 0, "peers": {"sinter": figures}})

    device["copy_gb_per_s"] = report.add_ratios(rows)
    device["rows"] = rows
    device["skipped_peers"] = {p.key: skipped[p.key] for p in peers if p.key in skipped}
    usual_sizes = not options.size and not options.check_only
    device["targets"] = targets.judge(device["kind"], targets.Results(rows)) if usual_sizes else []


def main():
    options = parse_options()
    setup_file = options.programs / "setup.json"
    if not setup_file.exists():
        sys.exit("The benchmark needs Google Benchmark (libbenchmark-dev).")
    setup = json.loads(setup_file.read_text())
    broken = build(options, setup)
    if "sinter" in broken:
        sys.exit("Sinter's own rows did not build.")
    offered, skipped = list_rows(options, setup, broken)

    results = {"devices": []}

    def save():  # After each part, in case the run is cut short.
        options.json.write_text(json.dumps(results, indent=1) + "\n")
        sys.stdout.flush()

    for device in find_devices(options):
        run_device(options, device, offered, skipped)
        results["devices"].append(device)
        report.print_device(device)
        save()
    if re.search(options.rows, "compile") and not options.check_only:
        figures = one_line.compile_costs(setup, offered)
        results["compiler"] = {**figures, "targets": targets.judge("compiler", figures)}
        report.print_compiler(results["compiler"])
        save()
    log(f"The results are in {options.json}")

    rows = [row for device in results["devices"] for row in device["rows"]]
    return bool(broken) or any("failed" in f for row in rows for f in row["peers"].values())


if __name__ == "__main__":
    sys.exit(main())
