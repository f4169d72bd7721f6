"""What `fleet` gives operators: text, one HTML page, and JUnit's XML."""
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from fleets import cards, fleet, nodes
from harness import released, wgprobe
from made_up import EARLIER, card, finding, save_all, scale, uuid

HOSTILE = '</script><b a="1">&]]>\x1b\uffff'


class Page(HTMLParser):
    """The texts within each kind of element, and every tag."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], {}
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if data.strip():
            self.texts.setdefault(self.tags[-1][0], []).append(data.strip())


def output(documents, form, *options, status=0):
    return wgprobe("fleet", save_all(documents, "now"), "--format", form, *options,
                   status=status).stdout


def test_healthy_cards_take_a_screenful_and_all_gives_every_finding():
    short = wgprobe("fleet", released("h100-cuda"), "--require", "peak_gflops>1").stdout
    assert len(short.splitlines()) <= 30 and "saturation.peak_gflops" in short
    assert "split.rule_heavy" not in short
    assert "split.rule_heavy" in wgprobe("fleet", released("h100-cuda"), "--all").stdout


def test_failing_cards_come_before_missing_ones_notes_and_the_usual_values():
    documents = cards(40)
    for document in documents[:12]:
        document["device"]["driver"] = "0.9"
    for document in documents[30:34]:
        scale(document, "wave_time", 2)
    table = fleet(documents, baseline=cards(41, started=EARLIER), status=1)["table"]

    places = [table.index(text) for text in (
        "Cards fail on: saturation.wave_time (4).", "FAIL: node30", "MISSING: node40",
        "pass: node0", "which --all lists: 2.", "Model X (cuda): 40 cards")]
    assert places == sorted(places)
    assert table.count("pass: node") == 10
    assert wgprobe("fleet", "now", "--all").stdout.count("pass: node") == 12


def test_the_page_labels_outliers_and_has_a_row_and_a_history_for_each_card():
    documents = cards(6, started=EARLIER) + cards(6)
    scale(documents[6 + 4], "peak_gflops", 0.5)
    source = output(documents, "html", "--check", status=1)
    page = Page(source)

    assert page.texts["p"][0] == "FAIL: 5 pass, 1 fail, 0 missing"
    assert [text for text in page.texts["text"] if "node" in text] == [
        "node4 5ca1ab1e: 33000", "node4"]
    assert [attributes["class"] for tag, attributes in page.tags if tag == "polyline"] == [
        "none"] * 5 + ["alarm"]

    order = [4, 0, 1, 2, 3, 5]
    assert [text for text in page.texts["td"] if text.startswith("5ca1")] == [*map(uuid, order)]
    assert page.texts["summary"][-6:] == [f"node{n}, {uuid(n)}" for n in order]
    assert page.texts["td"].count(EARLIER) == 6
    assert not re.search(r"(src|href)=\"(?!data:)|\bnan\b|\binf\b", source)


def test_of_equal_outliers_the_first_by_host_are_labelled_whatever_the_order_of_the_files():
    documents = cards(30)
    for document in documents[10:20]:
        scale(document, "peak_gflops", 0.5)
    labels = Page(output(documents[::-1], "html")).texts["text"]
    assert [text.split()[0] for text in labels if "node" in text] == nodes(range(10, 14))


def test_one_round_has_no_history():
    assert "History" not in Page(output(cards(2), "html")).texts["h3"]


def test_junit_has_a_case_for_each_card():
    documents = cards(3)
    finding(documents[1], "compute_units")["value"] = 130
    documents[2]["device"]["driver"] = "0.9"
    before = save_all(cards(4, started=EARLIER), "before")
    (suite,) = ElementTree.fromstring(output(documents, "junit", "--baseline", before))

    cases = suite.findall("testcase")
    assert (suite.get("tests"), suite.get("failures")) == ("4", "2")
    assert [(case.get("name"), [each.get("type", each.tag) for each in case]) for case in cases
            ] == [(f"node{n}, {uuid(n)}", inside)
                  for n, inside in enumerate([[], ["fail"], ["system-out"], ["missing"]])]
    assert cases[1][0].get("message") == (
        "cuda saturation.compute_units: 130 groups (usually 132 groups)")


def test_junit_fails_where_no_card_is_to_blame():
    (suite,) = ElementTree.fromstring(output(cards(2), "junit", "--expect-cards", 3))
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert "Cards expected: 3; found: 2." in suite.find("testcase/failure").text


def test_labels_and_names_stay_text():
    odd = scale(card(2), "wave_time", 2)
    odd["host"]["label"] = HOSTILE
    documents = cards(2) + [odd]
    for document in documents:
        document["device"].update(name=HOSTILE, driver=HOSTILE)

    clean = HOSTILE[:-2] + "\ufffd\ufffd"
    page = Page(output(documents, "html"))
    assert clean in page.texts["td"]
    assert not any("a" in attributes for _, attributes in page.tags)
    assert [tag for tag, _ in page.tags].count("script") == 1

    cases = ElementTree.fromstring(wgprobe("fleet", "now", "--format", "junit").stdout)
    assert {case.get("classname") for case in cases.iter("testcase")} == {clean}
