"""One sentence as the guards see it, and the constraints found so far."""

from collections.abc import Iterable, Iterator
from functools import cache

from sumcomp.compression.decoder import Constraint
from sumcomp.compression.lexicon import lexicon
from sumcomp.syntax.tree import Tree

VERBS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"})
FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})
NAMES = frozenset({"NNP", "NNPS"})
NOUNS = NAMES | {"NN", "NNS"}
CLAUSES = frozenset({"S", "SINV", "SQ"})
PAUSES = frozenset({",", ";", ":", "--", "—", "–", "-", "(", ")"})
_NONE = frozenset[str]()


@cache
def _index() -> tuple[dict[str, frozenset[str]], dict[str, list[tuple[list[str], str]]]]:
    """The classes of each word, and the phrases that start with each word, shortest first."""
    classes: dict[str, frozenset[str]] = {}
    phrases: dict[str, list[tuple[list[str], str]]] = {}
    for name, entries in lexicon().items():
        for entry in sorted(entries, key=len) if name != "governed" else ():
            if "_" in entry:
                words = entry.split("_")
                phrases.setdefault(words[0], []).append((words, name))
            else:
                classes[entry] = classes.get(entry, _NONE) | {name}
    return classes, phrases


def is_year(word: str) -> bool:
    return len(word) == 4 and word[:2] in ("18", "19", "20") and word.isdigit()


class Reading:
    """`words`, `tags` and `kinds` end in one blank, so a neighbour of any word can be looked up."""

    def __init__(self, tree: Tree) -> None:
        classes, phrases = _index()
        self.tree, self.size = tree, len(tree.words)
        self.words = words = [word.lower() for word in tree.words] + [""]
        self.tags = tree.labels[: self.size] + [""]
        self.kinds = [
            classes.get(word, _NONE) for word in words
        ]  # a phrase's are on its first word
        self.meaning: list[Constraint] = []
        self.grammar: list[Constraint] = []
        self.statements: list[int] = []  # the heads of the clauses that may stand alone
        self._ends: dict[tuple[int, str], int] = {}
        for index, word in enumerate(words):
            for phrase, name in phrases.get(word, ()):
                if words[index + 1] == phrase[1] and words[index : index + len(phrase)] == phrase:
                    self.kinds[index] = self.kinds[index] | {name}
                    self._ends[index, name] = index + len(phrase)
        self._places: dict[str, list[int]] = {}
        for index, kinds in enumerate(self.kinds):
            for kind in kinds:
                self._places.setdefault(kind, []).append(index)

    def find(self, kind: str) -> list[int]:
        return self._places.get(kind, [])

    def phrase(self, start: int, kind: str) -> range:
        return range(start, self._ends.get((start, kind), start + 1))

    def need(self, words: Iterable[int], *options: int) -> None:
        """Each of `words` stays only if one of `options` does."""
        for word in words:
            if word not in options:
                self.meaning.append(((word,), options))

    def prefer(self, words: Iterable[int], *options: int) -> None:
        """As `need`, but only for the text to read well."""
        self.grammar.extend(((word,), options) for word in words)

    def bind(self, words: Iterable[int]) -> None:
        """These stay or go together."""
        previous = -1
        for word in words:
            if previous >= 0:
                self.meaning += [((previous,), (word,)), ((word,), (previous,))]
            previous = word

    def span(self, node: int) -> range:
        return range(self.tree.starts[node], self.tree.ends[node])

    def ancestors(self, node: int) -> Iterator[int]:
        while (node := self.tree.parents[node]) >= 0:
            yield node

    def holds(self, words: Iterable[int], *kinds: str) -> bool:
        for word in words:  # noqa: SIM110 (a generator is several times slower on one word)
            if not self.kinds[word].isdisjoint(kinds):
                return True
        return False

    def verbs(self, words: Iterable[int]) -> list[int]:
        return [word for word in words if self.tags[word] in VERBS]

    def is_time(self, node: int) -> bool:
        """Whether a noun phrase says when, and so is neither a subject nor an object."""
        head, start = self.tree.heads[node], self.tree.starts[node]
        if "month" in self.kinds[start] and self.tags[start] == "NNP":
            return self.tree.ends[node] - start == 1 or self.tags[start + 1] == "CD"
        return "time" in self.kinds[head] and self.words[start] not in ("a", "an", "the", "its")

    def sets_scene(self, node: int) -> bool:
        opener = self.kinds[self.tree.starts[node]]
        return "circumstantial" in opener and self.tree.labels[node] in ("PP", "SBAR")

    def is_statement(self, node: int) -> bool:
        tree, head = self.tree, self.tree.heads[node]
        is_clause = tree.labels[node] in ("S", "SINV")
        is_clause = is_clause and tree.labels[tree.head_children[node]] != "SBAR"
        return is_clause and self.tags[head] in FINITE and tree.starts[node] < head

    def is_subject(self, node: int) -> bool:
        parent = self.tree.parents[node]
        return parent >= 0 and self.tree.labels[parent] == "S" and self.subject(parent) == node

    def subject(self, clause: int) -> int:
        """The subject among a clause's children, or -1."""
        tree = self.tree
        children = tree.children[clause]
        place = children.index(tree.head_children[clause])
        inverted = tree.labels[clause] != "S"
        near = children[place + 1 :] if inverted else children[:place][::-1]
        phrases = [child for child in near if tree.labels[child] == "NP"]
        clauses = [child for child in near[:2] if tree.labels[child] in ("S", "SBAR")]
        timeless = [child for child in phrases if not self.is_time(child)]
        return (timeless or phrases or ([] if inverted else clauses) or [-1])[0]

    def subject_of(self, verb: int) -> int:
        labels = self.tree.labels
        clause = next((node for node in self.ancestors(verb) if labels[node] != "VP"), -1)
        return self.subject(clause) if clause >= 0 and labels[clause] in CLAUSES else -1

    def is_passive(self, verb: int) -> bool:
        before = verb - 1
        while self.tags[before] == "RB":
            before -= 1
        return self.tags[verb] == "VBN" and "have" not in self.kinds[before]

    def complements(self, verb: int) -> list[int]:
        """The nodes that follow a word in its phrase."""
        siblings = self.tree.children[self.tree.parents[verb]]
        return siblings[siblings.index(verb) + 1 :]

    def stretch(self, word: int) -> tuple[range, range]:
        """The words before and after this one, as far as the nearest pauses."""
        start, end = word, word + 1
        while start and self.words[start - 1] not in PAUSES:
            start -= 1
        while end < self.size and self.words[end] not in PAUSES and self.tags[end] != ".":
            end += 1
        while start < word and self.tags[start] == "''":
            start += 1
        return range(start, word), range(word + 1, end)

    def reach(self, word: int) -> range:
        """The words after this one that it may govern, however they were attached."""
        tree, end = self.tree, self.size
        for node in self.ancestors(word):
            is_phrase = tree.labels[node] != "ADVP" and tree.ends[node] > word + 1
            if is_phrase and tree.ends[node] <= tree.heads[tree.parents[node]]:
                end = tree.ends[node]  # it stands before the head above it, as a subject does
                break
        for stop in range(word + 2, end):
            if self.words[stop] in (";", ".") or self.words[stop - 1 : stop + 1] == [",", "but"]:
                return range(word + 1, stop)
        return range(word + 1, end)
