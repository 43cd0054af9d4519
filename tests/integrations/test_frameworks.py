import pytest

QUERY = "How big is the emergency payment?"


def assert_answers_within_budget(texts):
    assert "£500" in " ".join(texts)
    assert 30 <= len(" ".join(texts).split()) <= 40


def test_langchain(articles):
    from langchain_core.documents import BaseDocumentCompressor, Document

    from sumcomp.integrations.langchain import SumcompCompressor

    documents = [Document(each.text, metadata={"n": n}) for n, each in enumerate(articles)]
    compressor = SumcompCompressor(words=40)
    shortened = compressor.compress_documents(documents, QUERY)
    assert isinstance(compressor, BaseDocumentCompressor)
    assert_answers_within_budget([each.page_content for each in shortened])
    for each in shortened:
        start, end = each.metadata["sumcomp_spans"][0]
        assert articles[each.metadata["n"]].text[start:end].lower() in each.page_content.lower()
    assert documents[0].metadata == {"n": 0}
    assert compressor.compress_documents([], QUERY) == []
    with pytest.raises(ValueError, match="word"):
        SumcompCompressor(word=40)


def test_llamaindex(articles):
    from llama_index.core.schema import MetadataMode, NodeWithScore, TextNode

    from sumcomp.integrations.llamaindex import SumcompPostprocessor

    nodes = [NodeWithScore(node=TextNode(text=each.text), score=0.5) for each in articles]
    shortened = SumcompPostprocessor(words=40).postprocess_nodes(nodes, query_str=QUERY)
    assert_answers_within_budget([each.node.get_content(MetadataMode.LLM) for each in shortened])
    assert {each.node_id for each in shortened} <= {each.node_id for each in nodes}
    assert [each.text for each in nodes] == [each.text for each in articles]


def test_spacy(articles, model, tmp_path):
    import spacy
    from spacy.tokens import DocBin

    nlp = spacy.blank("en")
    nlp.add_pipe("sumcomp", config={"ratio": 0.6})
    nlp.to_disk(tmp_path)
    texts = [each.text for each in articles[:2]]
    docs = DocBin(docs=spacy.load(tmp_path).pipe(texts), store_user_data=True).get_docs(nlp.vocab)
    for doc, result in zip(docs, model.compress_batch(texts, ratio=0.6), strict=True):
        assert doc._.sumcomp["text"] == result.text
        assert len(doc.spans["sumcomp"]) == sum(len(each.spans) for each in result.sentences)
    assert nlp("Hello there, my old friend from school.")._.sumcomp["text"]
