"""Made-up messages, and scikit-learn's answers for them."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

PEERS = {"counts": MultinomialNB, "presence": BernoulliNB}


def messages(count=120, classes=2, seed=0):
    """Made-up words, of which each class prefers some."""
    tastes, random = np.random.default_rng(0).dirichlet(np.full(150, 0.3), classes), np.random.default_rng(seed + 1)
    y = np.arange(count) % classes
    texts = [" ".join(f"W{v}x," for v in random.choice(150, random.integers(4, 12), p=tastes[k])) for k in y]
    return pd.DataFrame({"text": texts}), np.array(["ham", "spam", "work"])[y]


def peer_posterior(train, y, queries, words="counts", alpha=1.0, min_df=1):
    counter = CountVectorizer(min_df=min_df).fit(train.text)
    return (
        PEERS[words](alpha=alpha).fit(counter.transform(train.text), y).predict_proba(counter.transform(queries.text))
    )
