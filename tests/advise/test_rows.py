"""Advice in two and three dimensions, where short and unaligned rows slow a stream."""
import pytest

from advised import answer, card, prose
from harness import load, save

STREAM = ("--bytes", 48)


def card_with_rows():
    """Rows of 8 cost a quarter more than the best, or twice as much where they are unaligned."""
    rates = {4096: {4: 75, 8: 120, 16: 150, 32: 150, 64: 150, 256: 150},
             4095: {4: 50, 8: 75, 16: 100, 32: 120, 64: 150, 256: 150}}
    document = load(card())
    document["probes"]["memory"]["series"]["by_rows"] = {
        "columns": ["width", "group_size", "row_items", "gbps", "low", "high"],
        "rows": [[width, 256, row, gbps, gbps, gbps]
                 for width in rates for row, gbps in rates[width].items()]}
    return save(document, "rows.json")


@pytest.mark.parametrize("width, local, slowdown", [
    (1024, "8,32", 1.25), (1024, "16,16", 1), (1023, "8,32", 2), (1023, "32,8", 1.25)])
def test_rows_cost_what_was_measured(width, local, slowdown):
    found = answer(card_with_rows(), f"{width},16384", "--local", local, *STREAM)
    assert found["gain"] == pytest.approx(slowdown, 0.01)
    assert found["keep"] == (slowdown == 1)


@pytest.mark.parametrize("size", ["1001,20000", "1001,141,141"])
def test_an_odd_width_gets_long_rows_whatever_they_pad(size):
    assert answer(card_with_rows(), size, *STREAM)["suggested_local"][0] >= 64
    assert answer(card(), size, *STREAM)["suggested_local"][0] >= 64


def test_rows_of_a_sector_share_lines_in_an_array_that_is_narrower_than_one():
    def time_us(local):
        return answer(card_with_rows(), "16,500000", "--local", local, *STREAM)["given"]["time_us"]

    assert time_us("8,32") / time_us("16,16") == pytest.approx(150 / 100, 0.01)
    assert time_us("4,64") / time_us("16,16") == pytest.approx(150 / 50, 0.01)


def test_a_result_without_that_measurement_gives_short_rows_no_time():
    question = ("1001,20000", "--local", "8,32", *STREAM)
    found = answer(card(), *question)
    assert (found["keep"], found["gain"], found["given"]["time_us"]) == (False, None, None)
    assert "What short and unaligned rows cost" in found["unknown"]
    assert "by how much the result does not tell" in prose("card.json", "--global", *question)
