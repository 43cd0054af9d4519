"""Head rules, after Collins (1999), with the first conjunct as the head of a coordination."""

from collections.abc import Sequence
from functools import lru_cache

PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})

_VERBS = "TO|MD|VBD|VBZ|VBP|VBN|VB|VBG"
_NOUNS = "NN|NNS|NNP|NNPS|NX|NML"
# Each step looks from the left (<) or the right (>) for the first child with one of its labels.
_RULES = {
    "ADJP": "<JJ|JJR|JJS|VBN|VBG <ADJP >NN|NNS|QP|CD|$ >RB|RBR|ADVP",
    "ADVP": ">RB|RBR|RBS <ADVP <IN|TO|RP >JJ|JJR|NP|NN",
    "CONJP": ">CC >RB >IN",
    "FRAG": "<S|VP <NP <ADJP|PP|SBAR",
    "NAC": f"<{_NOUNS}|NP",
    "NP": f">{_NOUNS} <NP >$|ADJP >CD|QP >PRP|EX >JJ|JJS|JJR|RB|VBG >DT",
    "PP": "<IN|TO|VBG|VBN|RP|FW <PP",
    "QP": "<$ >CD >NN|NNS|JJ|DT|PDT",
    "S": "<VP <S|SINV|SBARQ|SQ >ADJP|UCP <SBAR >PP >NP",
    "SBAR": "<S|SQ|SINV <SBAR <FRAG",
    "SBARQ": "<SQ|S|SINV|SBARQ <FRAG",
    "SINV": f"<{_VERBS} <VP <S|SINV",
    "SQ": f"<{_VERBS} <VP|SQ",
    "VP": f"<{_VERBS} <VP <JJ|NN|NNS|ADJP <NP",
    "WHADJP": "<WRB",
    "WHADVP": "<WRB",
    "WHNP": f">{_NOUNS} <WDT|WP|WP$ <WHNP|WHADJP|WHPP",
    "WHPP": "<IN|TO",
}
_STEPS = {
    label: [(step[0] == "<", frozenset(step[1:].split("|"))) for step in rule.split()]
    for label, rule in {**_RULES, "NML": _RULES["NP"], "NX": _RULES["NP"]}.items()
}


@lru_cache(maxsize=1 << 14)
def head_position(label: str, children: Sequence[str]) -> int:
    """Which of a rule's children, given as a tuple of labels, is its head."""
    positions = range(len(children))
    if label == "NP" and children[0] == "NP" and {"CC", ","} & set(children):
        return 0
    for from_left, wanted in _STEPS.get(label, ()):
        for position in positions if from_left else reversed(positions):
            if children[position] in wanted:
                return position
    return next((i for i in positions if children[i] not in PUNCTUATION), 0)
