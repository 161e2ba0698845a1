"""BERTopic from a file to embeddings, topics and a map: `python bertopic_side.py POSTS OUT`.

It imports nothing of Newsloom, so that it can run in an environment of its own.
"""

import sys

import numpy as np
import pandas as pd


def main(posts: str, out: str) -> None:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from umap import UMAP

    table = pd.read_json(posts, lines=True, dtype=False)
    texts = (table["title"].fillna("") + "\n" + table["text"]).tolist()
    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    codes = encoder.encode(texts)
    topics, _ = BERTopic(embedding_model=encoder).fit_transform(texts, codes)
    # UMAP approximates from 4,096 rows on. Forcing it lets a small first run compile that code.
    places = UMAP(metric="cosine", force_approximation_algorithm=True).fit_transform(codes)
    np.savez(out, codes=codes, topics=topics, places=places)


if __name__ == "__main__":
    main(*sys.argv[1:])
