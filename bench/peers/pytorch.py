"""PyTorch on CUDA. Usage: pytorch.py eager|compiled <the arguments of harness/main.cpp>"""

import importlib.util
import json
import statistics
import sys
import time


def axpy(z, x, y):
    return torch.add(x, y, alpha=2, out=z)


def math(z, x, y):
    return torch.sin(x) * torch.exp(y) + torch.log(x + 1) * torch.sqrt(y)


def average(z, x, y):
    return ((x.short() + y) >> 1).byte()


def temporary(z, x, y):
    return torch.mul(x + y, 2, out=z)


# Each row's element type and statement, which returns its result and may put it in z.
ROWS = {
    "eager": {
        "axpy": ("float32", axpy),
        "axpy/small": ("float32", axpy),
        "axpy/prime": ("float32", axpy),
        "axpy/double": ("float64", axpy),
        "math": ("float32", math),
        "average": ("uint8", average),
        "temporary": ("float32", temporary),
    },
    # Only where eager PyTorch needs several kernels.
    "compiled": {"math": ("float32", math), "average": ("uint8", average)},
}


def microseconds(call):
    def batch(calls):
        start = time.perf_counter()
        for _ in range(calls):
            call()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    calls = 1
    while batch(calls) * calls < 0.02:
        calls *= 2
    return 1e6 * statistics.median(batch(calls) for _ in range(5))


def run_row(mode, command, name, size):
    if not torch.cuda.is_available():
        return {"skipped": "it was built without CUDA, or sees no GPU"}
    type_name, statement = ROWS[mode][name]
    dtype = getattr(torch, type_name)
    z, x, y = (torch.empty(size, dtype=dtype, device="cuda") for _ in range(3))
    for tensor in (z, x, y):
        tensor.uniform_() if dtype.is_floating_point else tensor.random_()

    timed = torch.compile(statement, dynamic=False) if mode == "compiled" else statement
    wide = torch.float64 if dtype.is_floating_point else torch.int32
    expected = statement(z.to(wide, copy=True), x.to(wide), y.to(wide)).to(dtype)
    if not torch.allclose(timed(z, x, y).to(wide), expected.to(wide), rtol=4e-6, atol=4e-6):
        return {"failed": "wrong result"}
    return {"us": microseconds(lambda: timed(z, x, y))} if command == "time" else {}


if __name__ == "__main__":
    mode, command, *requests = sys.argv[1:]
    if command == "list":  # Without the import, which takes seconds.
        if not importlib.util.find_spec("torch"):
            sys.exit("not installed")
        for name in ROWS[mode]:
            print(json.dumps({"row": name}))
        sys.exit()

    import torch

    for request in requests:
        name, size = request.split("=")
        print(json.dumps({"row": name, **run_row(mode, command, name, int(size))}), flush=True)
