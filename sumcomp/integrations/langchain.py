"""A LangChain document compressor."""

from collections.abc import Sequence
from typing import Any

from sumcomp.text.extras import needing

with needing("langchain", "the LangChain compressor"):
    from langchain_core.documents import BaseDocumentCompressor, Document

    from sumcomp.integrations.passages import SPANS_KEY, PassageCutter


class SumcompCompressor(PassageCutter, BaseDocumentCompressor):
    """Cuts the retrieved documents to one shared budget, keeping what answers the query."""

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Any = None
    ) -> Sequence[Document]:
        return [
            Document(
                text,
                id=documents[position].id,
                metadata={**documents[position].metadata, SPANS_KEY: spans},
            )
            for position, text, spans in self.cut([each.page_content for each in documents], query)
        ]
