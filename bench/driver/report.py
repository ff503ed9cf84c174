"""Derived figures, and the tables in Markdown."""

from .peers import PEERS

NAMES = {peer.key: peer.name for peer in PEERS}


def add_ratios(rows):
    """Adds bandwidths and ratios to each peer's figures, and returns the copy bandwidth."""
    timed = [
        (row, key, figures)
        for row in rows
        for key, figures in row["peers"].items()
        if "us" in figures
    ]
    for row, key, figures in timed:
        if row["bytes"]:
            figures["gb_per_s"] = row["bytes"] / figures["us"] / 1e3
        if key != "sinter" and "us" in row["peers"].get("sinter", {}):
            figures["time_over_sinter"] = figures["us"] / row["peers"]["sinter"]["us"]
    copies = [
        figures["gb_per_s"]
        for row, key, figures in timed
        if is_copy(row["row"]) and key != "sinter"
    ]
    copy = max(copies, default=None)
    for _, _, figures in timed:
        if copy and "gb_per_s" in figures:
            figures["percent_of_copy"] = 100 * figures["gb_per_s"] / copy
    return copy


def is_copy(name):
    return name.split("/")[0] == "copy"


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def size_text(size):
    return f"2^{size.bit_length() - 1}" if size > 1 and size & (size - 1) == 0 else f"{size:,}"


def cell(figures):
    for outcome in ("failed", "skipped"):
        if outcome in figures:
            return outcome
    if "time_over_sinter" in figures:
        return f"{number(figures['us'])} ({figures['time_over_sinter']:.2f}x)"
    if "us" in figures:
        return number(figures["us"])
    if "growth_mib" in figures:
        return f"{figures['growth_mib']:+.1f} MiB"
    if "second_builds" in figures:
        return f"{figures['first_builds']}, then {figures['second_builds']}"
    return "right"


def print_table(lines):
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in (lines[0], ["-" * width for width in widths], *lines[1:]):
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |")
    print()


def print_targets(verdicts):
    if verdicts:
        print_table(
            [["target", "measured", "limit", ""]]
            + [
                [v["target"], number(v["value"]), v["limit"], "met" if v["met"] else "MISSED"]
                for v in verdicts
            ]
        )


def print_device(device):
    rows = device["rows"]
    print(f"## {device['name']} ({device['platform']}, {device['units']} compute units)\n")
    if device["copy_gb_per_s"]:
        print(f"Copy bandwidth: {number(device['copy_gb_per_s'])} GB/s, read and written.")
        print("Microseconds a call; in brackets, the time over Sinter's.\n")

    keys = [key for key in NAMES if any(key in row["peers"] for row in rows)]
    lines = [["row", "what", "size", *map(NAMES.get, keys), "Sinter, % of copy"]]
    for row in rows:
        peers = row["peers"]
        share = peers.get("sinter", {}).get("percent_of_copy")
        lines.append(
            [row["row"], f"`{row['description']}`", size_text(row["size"])]
            + [cell(peers[key]) if key in peers else "" for key in keys]
            + [f"{share:.1f}" if share else ""]
        )
    print_table(lines)

    notes = [f"{NAMES[key]} skipped: {why}" for key, why in device["skipped_peers"].items()]
    notes += [
        f"{NAMES[key]} {outcome} on {row['row']}: {figures[outcome]}"
        for row in rows
        for key, figures in row["peers"].items()
        for outcome in ("failed", "skipped")
        if outcome in figures
    ]
    if notes:
        print("".join(f"- {note}\n" for note in notes))
    print_targets(device["targets"])


def print_compiler(figures):
    print("## Compiling the one-line program at -O2\n")
    for key, name in NAMES.items():
        if f"{key}_seconds" in figures:
            print(f"- {name}: {figures[f'{key}_seconds']:.2f} s of processor time")
    print()
    print_targets(figures["targets"])
