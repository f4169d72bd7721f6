"""Programs for test_record_nvidia.py: a PyTorch training step, a Triton kernel and a CuPy one. Each
prints what it computed."""
import sys


def train():
    import torch
    torch.manual_seed(1)
    model = torch.nn.TransformerEncoderLayer(256, 4, 1024, dropout=0, batch_first=True).cuda()
    optimizer = torch.optim.AdamW(model.parameters())
    data = torch.randn(8, 128, 256, device="cuda")
    for _ in range(3):
        loss = (model(data) - data).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"{loss.item():.3f}")


def triton_kernel():
    import torch
    import triton
    from triton import language

    @triton.jit
    def double(source, target, count, BLOCK: language.constexpr):  # noqa: N803
        at = language.program_id(0) * BLOCK + language.arange(0, BLOCK)
        inside = at < count
        language.store(target + at, 2 * language.load(source + at, mask=inside), mask=inside)

    source = torch.arange(1 << 22, device="cuda", dtype=torch.float32)
    for block in (256, 1024):
        target = torch.empty_like(source).fill_(block)
        double[(len(source) // block,)](source, target, len(source), BLOCK=block)
    print(target[-1].item())


def cupy_kernel():
    import cupy
    kernel = cupy.RawKernel('extern "C" __global__ void halve(float *x) {'
                            "x[blockIdx.x * blockDim.x + threadIdx.x] /= 2; }", "halve")
    values = cupy.arange(1 << 22, dtype=cupy.float32)
    kernel((1 << 17,), (32,), (values,))
    print(values[-1])


{"torch": train, "triton": triton_kernel, "cupy": cupy_kernel}[sys.argv[1]]()
