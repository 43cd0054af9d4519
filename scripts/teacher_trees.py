"""Parse news sentences with the Charniak-Johnson parser, as extra trees for the bundled parser.

    python scripts/teacher_trees.py MODEL_FOLDER < pairs.jsonl > teacher.trees

Needs `bllipparser` and NLTK's `bllip_wsj_no_aux` model. Each row's `source` is space-tokenised.
"""

import json
import sys

from bllipparser import RerankingParser

MAX_WORDS = 40  # parsing time grows with the cube of the length


def main(model_folder: str) -> None:
    parser = RerankingParser.from_unified_model_dir(model_folder)
    # NLTK ships the reranker uncompressed, under names that the loader does not look for.
    parser.load_reranker_model(
        f"{model_folder}/reranker/features", f"{model_folder}/reranker/weights"
    )
    parser.set_parser_options(nbest=20, overparsing=10)
    for line in sys.stdin:
        words = json.loads(line)["source"].split()
        one_sentence = "." not in words[:-2]
        if len(words) <= MAX_WORDS and one_sentence and all(word.isascii() for word in words):
            parses = parser.parse(words)
            if len(parses):
                print(parses.get_reranker_best().ptb_parse, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
