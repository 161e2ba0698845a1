"""BERTopic's side: `python bertopic_side.py ARTICLES FOUND.npz [TOPICS TOLD.npy]`.

With two arguments it goes from the file to embeddings, topics and a map, by its defaults. With
four it merges its topics to a given number, from those embeddings, and assigns its outliers.
It imports nothing of Newsloom, so that it can run in an environment of its own.
"""

import sys

import numpy as np
import pandas as pd


def by_default(texts: list[str], found: str) -> None:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from umap import UMAP

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    codes, model = encoder.encode(texts), BERTopic(embedding_model=encoder)
    topics, _ = model.fit_transform(texts, codes)
    # UMAP approximates from 4,096 rows on. Forcing it lets a small first run compile that code.
    places = UMAP(metric="cosine", force_approximation_algorithm=True).fit_transform(codes)
    np.savez(found, codes=codes, topics=topics, places=places, reduced=model.umap_model.embedding_)


def told_the_count(texts: list[str], found: str, count: str, told: str) -> None:
    from bertopic import BERTopic
    from sklearn.preprocessing import FunctionTransformer

    with np.load(found) as saved:
        codes, reduced = saved["codes"], saved["reduced"]
    # It counts its outliers as a topic.
    model = BERTopic(umap_model=FunctionTransformer(lambda _: reduced), nr_topics=int(count) + 1)
    topics, _ = model.fit_transform(texts, codes)
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=codes)
    np.save(told, topics)


def main(articles: str, *arguments: str) -> None:
    table = pd.read_json(articles, lines=True, dtype=False)
    texts = (table["title"].fillna("") + "\n" + table["text"]).tolist()
    if len(arguments) == 1:
        by_default(texts, *arguments)
    else:
        told_the_count(texts, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
