"""Builds the shipped tables of background counts: `python train.py experiment=background`."""

from collections.abc import Iterator
from pathlib import Path

from omegaconf import DictConfig

from sumcomp.extraction.background import index_sentences
from sumcomp.text.model import Document, Sentence
from sumcomp.text.sentences import split_sentences
from sumcomp.text.tables import read_json


def build_backgrounds(config: DictConfig, folder: Path) -> None:
    for language, settings in config.backgrounds.items():
        index = index_sentences(_distinct_sentences(settings.sources, language))
        table = index.table(settings.min_word_count, settings.min_pair_count)
        table.save(folder / "background" / language)
        print(
            f"{language}: {table.size:,} sentences, {len(table.vocabulary):,} words, "
            f"{len(table.arrays['second']):,} pairs"
        )


def _distinct_sentences(sources: list[str], language: str) -> Iterator[Sentence]:
    seen = set()
    for source in sources:
        for _, row in read_json(source):
            # Google's compression corpus serves as news text; its lossy copy has placeholders.
            text = row.get("text") or row.get("source", "").replace("<unk>", "").replace("#", "")
            for sentence in split_sentences(Document(source, text)):
                key = hash(tuple(sentence.words))
                if sentence.language == language and len(sentence.words) > 3 and key not in seen:
                    seen.add(key)
                    yield sentence
