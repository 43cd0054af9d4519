"""A LlamaIndex node postprocessor."""

from sumcomp.text.extras import needing

with needing("llamaindex", "the LlamaIndex postprocessor"):
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import MetadataMode, NodeWithScore, QueryBundle

    from sumcomp.integrations.passages import SPANS_KEY, PassageCutter


class SumcompPostprocessor(PassageCutter, BaseNodePostprocessor):
    """Cuts the retrieved nodes to one shared budget, keeping what answers the query."""

    @classmethod
    def class_name(cls) -> str:
        return "SumcompPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        texts = [each.node.get_content(MetadataMode.NONE) for each in nodes]
        query, shortened = query_bundle.query_str if query_bundle else None, []
        for position, text, spans in self.cut(texts, query):
            node = nodes[position].node.model_copy(deep=True)  # the index keeps the whole one
            node.set_content(text)
            node.metadata[SPANS_KEY] = spans
            node.excluded_llm_metadata_keys.append(SPANS_KEY)
            node.excluded_embed_metadata_keys.append(SPANS_KEY)
            shortened.append(NodeWithScore(node=node, score=nodes[position].score))
        return shortened
