"""Penn Treebank tokens with offsets, from one regular expression."""

import re
import unicodedata

from sumcomp.text.model import Span

# These never end a sentence.
TITLES = frozenset(
    """Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Rev Fr Gen Lt Col Maj Capt Cpl Sgt Pvt Pfc Spc Adm Cmdr
    Brig Gov Sen Sens Rep Reps Pres Supt Det Insp Hon Atty Asst Mt Ft St Ste vs v cf viz approx
    e.g i.e E.g I.e""".split()
)
# These may.
_SHORT_FORMS = """Inc Corp Co Cos Ltd Bros Jr Sr Esq Dept Univ Assn Ave Blvd Rd Hwy Jan Feb Apr Aug
    Sep Sept Oct Nov Dec Tues Thurs Ala Ariz Calif Colo Conn Fla Ga Ind Kan Ky Md Mich Minn Mont
    Neb Nev Okla Tenn Va Vt Wis Wyo etc al ft lb lbs oz sq Ph.D""".split()
# These are ordinary words too, unless a number or a comma follows.
_BEFORE_NUMBERS = """No Nos no Fig Figs fig Eq Vol vol Art Sec Ch pp p ca Mar Jun Jul Mass Miss Ill
    Pa La Mo Ore Wash Del Ark Tex Rs Ref Tab""".split()


def is_cut_short(word: str, following: str) -> bool:
    """Whether a stop between the two words is an abbreviation's, though it stands apart."""
    return word in TITLES or (word in _BEFORE_NUMBERS and following[0].isdigit())


def _any_of(words: list[str] | frozenset[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words))


# Combining marks, Indic and Thai signs, and invisible joiners are parts of a word. Han is not.
_HAN = "\u3400-\u9fff"
_PART = "\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0e4e\u200c\u200d"
_LETTERS = rf"(?:[^\W{_HAN}]++|[{_PART}]++)"
_CLITIC = r"['’](?i:s|re|ve|ll|d|m)(?!\w)"
_TOKEN = re.compile(
    rf"""(?=\S)(?:
      (?!cannot)[A-Za-z]++(?=\s|,\s) | ,                    # nearly every token
    | (?i:can(?=not\b)|[a-z]{{1,6}}(?=n['’]t\b)|n['’]t\b)
    | (?<=[\w.){_PART}]){_CLITIC} | ['’]\d\ds?\b(?!['’])
    | (?:https?://|ftp://|www\.)(?:[^\s<>"“”()\[\]`]|\([^\s()]*\))*(?:[\w/=\#-]|\(\w*\))
    | \w[\w.+-]{{0,63}}+@\w[\w-]*(?:\.[\w-]+)+
    | (?<!`)`[^`\s](?:[^`]{{0,200}}[^`\s(])?`(?!`)   # inline code
    | (?P<emphasis>\*{{1,3}})\w[\w'’-]*+(?P=emphasis)
    | !\[ | \]\((?:[^\s()]|\([^\s()]*\)){{1,2000}}+(?:\ "[^"\n]*")?\)  # the ends of a link
    | </?[A-Za-z]\w*/?>
    | (?=[A-Za-z]{{1,6}}\.)(?:
        (?:[A-Za-z]\.){{2,}}+(?:-\w+)*+(?!\w)
      | (?:{_any_of(TITLES)}|{_any_of(_SHORT_FORMS)})\.(?![a-z]|\.\.)
      | (?:{_any_of(_BEFORE_NUMBERS)})\.(?=\s+\d|,)
      | [A-Z]\.(?![\w.]))
    | [A-Z]{{1,3}}\$(?=\d)
    | (?:(?<![\w.,)%/-])(?:--?|[+−.@\#]|~?/|\.\.?/))?{_LETTERS}++
      (?: (?: [-‐‑/\\=@&+] | :: | (?<=\d)[,:–](?=\d) | (?!{_CLITIC})['’]
            | \.(?![A-Z][a-z]*\s) ){_LETTERS}++ )*+
      (?: \(\) | \+\+ | (?<=\b[CF])\# )?
    | \.(?:\ \.){{2,}} | \.{{2,}} | [!?]+ | -{{2,}} | `` | '' | ’’ | \*{{1,3}} | ~~
    | [^\s\u200b\ufeff][\ufe0f\U0001f3fb-\U0001f3ff]*(?:\u200d\S\ufe0f?)*
    )""",
    re.VERBOSE,
)
_CHUNK = re.compile(r"\S+")
_STRAIGHT = str.maketrans("“”„‘’‐‑", '"""\'\'--', "\u00ad\u200b")
_SPELLINGS = {"``": '"', "''": '"', "`": "'", "![": "["} | {
    spelling: bracket
    for name, bracket in zip(("LRB", "RRB", "LSB", "RSB", "LCB", "RCB"), "()[]{}", strict=True)
    for spelling in (f"-{name}-", f"-{name.lower()}-")
}
_NEEDS_NORMALISING = re.compile(r"[^\x00-\x5f\x61-\x7f]|''|\*|\]\(|!\[|-[LRlr][RSCrsc][Bb]-")


def normalise(token: str) -> str:
    """The form that the models see: NFC, straight quotes, no Markdown emphasis or link target."""
    if not token.isascii():
        token = unicodedata.normalize("NFC", token).translate(_STRAIGHT) or token
    if token.startswith("]("):
        return "]"
    return _SPELLINGS.get(token) or token.strip("*") or token


def tokenise(
    text: str, start: int = 0, end: int | None = None, *, spaced: bool = False
) -> tuple[list[str], list[Span]]:
    """The words of text[start:end] and their offsets in text. `spaced` splits at spaces only."""
    end = len(text) if end is None else end
    offsets = [match.span() for match in (_CHUNK if spaced else _TOKEN).finditer(text, start, end)]
    words = [text[left:right] for left, right in offsets]
    if _NEEDS_NORMALISING.search(text, start, end):
        words = [word if word.isascii() and word.isalnum() else normalise(word) for word in words]
    return words, offsets


_SPACED = re.compile(r" (?:(?<!\. )\.(?! \.)|[,;?!]|n't|'s|'')(?!\S)")
_ATTACHED = re.compile(r"[,;?!](?<=\w.)(?!\S)|'(?:(?<=\wn')t|(?<=\w')s)\b|[’“”]")
_ATTACHED_STOP = re.compile(r"\.(?<=[a-z]{4}\.)(?!\S)")


def is_pretokenised(text: str) -> bool:
    """Whether punctuation stands apart throughout, as in "do n't go , he said ."."""
    sample = text[:5000]
    spaced = len(_SPACED.findall(sample))
    return (
        spaced > 0
        and spaced >= 10 * len(_ATTACHED.findall(sample))
        and spaced >= len(_ATTACHED_STOP.findall(sample))
    )
