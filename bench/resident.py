"""The user's programs for bench/resident. Each prints "ready" once it is under way."""

import sys
import time

import torch

GIB = 1 << 30


def fault(_: float) -> None:
    """Reads from an address far beyond a tensor, as a kernel with a bad index does."""
    small = torch.zeros(1024, device="cuda")
    stray = torch._C._construct_storage_from_data_pointer(small.data_ptr() + (1 << 42), small.device, 4096)
    view = torch.empty(0, device="cuda").set_(stray)
    (small + 1).sum().item()
    print("ready", flush=True)
    try:
        (view + 1).sum().item()
    except RuntimeError:
        pass


def hold(gib: float) -> None:
    """Holds so much memory, and does nothing."""
    held = torch.empty(int(gib * GIB), dtype=torch.uint8, device="cuda")
    print("ready", held.numel(), "bytes", flush=True)
    time.sleep(3600)


def leave(gib: float) -> None:
    """Holds all the free memory but so much."""
    hold(torch.cuda.mem_get_info()[0] / GIB - gib)


def serve(ms: float) -> None:
    """Answers requests of that length without a pause, and prints when each ended and how long it took."""
    matrix = torch.randn(4096, 4096, dtype=torch.bfloat16, device="cuda")

    def request(products: int) -> float:
        began = time.perf_counter()
        for _ in range(products):
            torch.mm(matrix, matrix)
        torch.cuda.synchronize()
        return 1000 * (time.perf_counter() - began)

    request(100)
    count = round(1000 * ms / request(1000))
    print("ready", flush=True)
    while True:
        took = request(count)
        print(f"{1000 * time.time():.0f} {took:.3f}", flush=True)


{"fault": fault, "hold": hold, "leave": leave, "serve": serve}[sys.argv[1]](float(sys.argv[2]))
