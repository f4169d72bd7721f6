"""The text and the page of `audit`."""
import re
from pathlib import Path

import pytest

from harness import refusal, wgprobe
from traces import H100, Launch, by_name, prose, pytorch

FEW = Launch("void demo::few<float>(float*)", 20, 256, 1259)


def titles(names):
    launches = [FEW._replace(name=name, time_us=2000 - 10 * i) for i, name in enumerate(names)]
    text = wgprobe("audit", pytorch(launches), "--result", H100).stdout
    return [" ".join(title.split()).removesuffix(": too few blocks")
            for title in re.findall(r"^\d+\. (.*?)\n    ", text, re.M | re.S)]


def test_the_answer_comes_first_and_is_called_an_estimate():
    text = prose(pytorch([FEW, Launch("sound", 65536, 256, 741)]))
    assert text.startswith("2 launches take 2 ms of GPU time. Resizing might save an estimated "
                           "1.06 ms (53%), all in few<float>.")
    assert "1. few<float>: too few blocks 20 blocks of 256, launched once" in text
    assert "It leaves 112 of 132 SMs idle. Divide its work among 1,056 blocks" in text
    assert "does not hold them: cluster sizes" in text and "sound" not in text


def test_the_answer_tells_what_was_not_judged():
    text = prose(pytorch([Launch("half", 64, 1024, 500), Launch("ncclKernel", 8, 256, 1500)]))
    assert ("For 25% of the time, the audit cannot tell; up to 379 µs is at stake in half. Kernels "
            "that shared the GPU take 75%, and are not judged.") in text
    assert "Divide its work among 264 blocks" in text


def test_gaps_that_dominate_come_before_all_else():
    text = prose(pytorch([Launch("k", 1056, 256, 10, 1000 + 100 * i) for i in range(50)]))
    assert text.startswith("The gaps between launches matter most: the GPU is idle for 4.41 ms")
    assert re.search(r"A CUDA graph would save 1\d\d µs of launching alone.* up to 4.35 ms", text)


def test_a_saving_that_a_stream_would_not_have_is_not_promised():
    text = prose(pytorch([Launch("relax", 136, 1024, 2050)]))
    assert re.match(r"[^:]* estimated 99\d µs \(48%\), all in relax, unless memory is the", text)
    assert "or as little as" in prose(pytorch([Launch("k", 32, 1024, 2050)])).split("What to")[0]


def test_a_library_kernel_gets_advice_that_its_user_can_follow():
    found = by_name(pytorch([FEW._replace(name="sm90_xmma_gemm_f32")]))
    assert "a larger batch" in found["sm90_xmma_gemm_f32"]["remedy"]


def test_long_names_are_shortened_and_stay_apart():
    def elementwise(functor, kind):
        return (f"void at::native::vectorized_elementwise_kernel<4, at::native::{functor}<{kind}>, "
                f"std::array<char*, 3ul> >(int, at::native::{functor}<{kind}>)")

    tile = "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize{}x128x64_warpgroupsize1x1x1_execute"
    assert titles([elementwise("CUDAFunctor_add", "float"), elementwise("CUDAFunctor_add", "Half"),
                   elementwise("GeluFunctor", "float"), "a::k(int)", "b::k(int)",
                   "_ZN2ns6smoothIfLi8EEEvPT_"]) == [
        "vectorized_elementwise_kernel<…CUDAFunctor_add…> [float]",
        "vectorized_elementwise_kernel<…CUDAFunctor_add…> [Half]",
        "vectorized_elementwise_kernel<…GeluFunctor…>", "k [a]", "k [b]", "smooth<float, 8>"]
    first, second = titles([tile.format(64), tile.format(256)])
    assert first != second and max(len(first), len(second)) < len(tile) + 20


def test_a_name_stays_text_everywhere():
    name = "<script>`id`\x1b[2J\n%s work-group"
    path = pytorch([FEW._replace(name=name)])
    text = wgprobe("audit", path, "--result", H100, "-o", "page.html").stdout
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<script>`id`\ufffd[2J %s work-group" in text
    assert "&lt;script&gt;`id`" in page and "<script>`" not in page and "\x1b" not in page + text


def test_the_page_has_the_answer_the_figure_and_every_costly_kernel():
    path = pytorch([FEW, Launch("sound", 65536, 256, 741)])
    wgprobe("audit", path, "--result", H100, "-o", "pages/audit.html")
    page = Path("pages/audit.html").read_text(encoding="utf-8")
    assert page.index("Resizing might save") < page.index("<figure") < page.index("sound")
    assert "Badly sized launches take 63% of the GPU time" in page and "Not drawn" not in page


@pytest.mark.parametrize("trace, page, cause", [
    ("trace.html", "trace.html", "trace.html"), ("trace.json", "out.json", "such as audit.html")])
def test_no_page_is_written_over_a_trace_or_under_another_ending(trace, page, cause):
    before = Path(pytorch([FEW], trace)).read_bytes()
    assert cause in refusal("audit", trace, "--result", H100, "-o", page)
    assert Path(trace).read_bytes() == before and not Path("out.json").exists()
