"""Which blocks of a page make up its main content, of which the data gives only the text."""

from __future__ import annotations

from collections import defaultdict

from ..web_pages import words

# Long runs are matched first, so that a heading is found above its section and not in the table of
# contents. Each word of the truth is matched once.
RUN_LENGTHS = (12, 6, 3)


class Alignment:
    def __init__(self, page: list[str], truth: list[str]) -> None:
        self.page, self.truth = page, truth
        self.found = [False] * len(page)
        self.used = [False] * len(truth)

    def run_length(self, at: int, start: int) -> int:
        length, most = 0, min(len(self.page) - at, len(self.truth) - start)
        while (
            length < most
            and self.page[at + length] == self.truth[start + length]
            and not (self.found[at + length] or self.used[start + length])
        ):
            length += 1
        return length

    def pair(self, at: int, start: int, length: int) -> None:
        self.found[at : at + length] = self.used[start : start + length] = [True] * length

    def match_runs(self, least: int) -> None:
        starts = defaultdict(list)
        for start in range(len(self.truth)):
            if not self.used[start]:
                starts[tuple(self.truth[start : start + least])].append(start)
        for at in range(len(self.page)):
            if not self.found[at] and (places := starts.get(tuple(self.page[at : at + least]))):
                start = max(places[:50], key=lambda place: self.run_length(at, place))
                if (length := self.run_length(at, start)) >= least:
                    self.pair(at, start, length)

    def match_short_blocks(self, spans: list[range]) -> None:
        """A block of a word or two counts if it is left over in the truth and is near content."""
        for span in spans:
            near = self.found[max(span.start - 12, 0) : span.stop + 12]
            if 0 < len(span) < min(RUN_LENGTHS) and any(near) and not self.found[span.start]:
                for start, word in enumerate(self.truth):
                    if word == self.page[span.start]:
                        if self.run_length(span.start, start) >= len(span):
                            self.pair(span.start, start, len(span))
                            break


def label_blocks(texts: list[str], main_content: str) -> list[tuple[int, int]]:
    """For each block, how many words it has, and how many of them are main content."""
    page: list[str] = []
    spans = []
    for text in texts:
        start = len(page)
        page += words(text)
        spans.append(range(start, len(page)))
    alignment = Alignment(page, words(main_content))
    for least in RUN_LENGTHS:
        alignment.match_runs(least)
    alignment.match_short_blocks(spans)
    return [(len(span), sum(alignment.found[span.start : span.stop])) for span in spans]
