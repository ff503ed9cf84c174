"""The rows of pytorch.py that run cuBLAS and cuFFT. A size is a count of elements."""

from math import isqrt, pi


def product(type_name):
    def row(size, prepare):
        import torch

        torch.set_float32_matmul_precision("highest")  # No TF32.
        side, dtype = isqrt(size), getattr(torch, type_name)
        a, b, c = (torch.rand(side, side, dtype=dtype, device="cuda") for _ in range(3))

        def call():
            return torch.matmul(a, b, out=c)

        diagonal = (a.double() * b.T).sum(1)
        tolerance = 256 * torch.finfo(dtype).eps
        return call, torch.allclose(call().diagonal().double(), diagonal, rtol=tolerance, atol=0)

    return row


def transform(name, type_name, rank=1):
    def row(size, prepare):
        import torch

        shape = (size,) if rank == 1 else (isqrt(size),) * 2
        x = torch.randn(shape, dtype=getattr(torch, type_name), device="cuda")
        function = getattr(torch.fft, name)

        # One coefficient, by its definition: frequency 1 along every axis.
        expected = x.to(torch.complex128)
        for extent in shape:
            steps = torch.arange(extent, dtype=torch.float64, device="cuda")
            expected = (expected * torch.exp(-2j * pi / extent * steps)).sum(-1)
        error = abs(function(x)[(1,) * rank].item() - expected.item())
        return lambda: function(x), error < 1e-4 * size**0.5

    return row


DENSE = {
    "matmul/large": product("float32"),
    "matmul/small": product("float32"),
    "matmul/double": product("float64"),
    "fft/1d": transform("fft", "complex64"),
    "fft/2d": transform("fft2", "complex64", rank=2),
    "fft/real": transform("rfft", "float32"),
    "fft/small": transform("fft", "complex64"),
}
