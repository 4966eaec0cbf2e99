import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from core.model.ngrams import Ngrams
from core.text.sameness import normalise

TEXTS = st.lists(st.text("abé 猫", max_size=12), min_size=1, max_size=6)


@given(TEXTS, TEXTS)
def test_they_are_scikit_learns_which_stored_models_were_fitted_with(known, new):
    known = [*known, "a word"]
    ngrams, fitted = Ngrams.fit_transform(known, 10_000)
    reference = TfidfVectorizer(
        analyzer="char_wb",
        ngram_range=(2, 5),
        sublinear_tf=True,
        preprocessor=normalise,
        vocabulary=ngrams.vocabulary,
    )
    expected = reference.fit(known).transform(new).toarray()
    np.testing.assert_allclose(ngrams.tfidf(new).toarray(), expected, atol=1e-5)
    np.testing.assert_allclose(fitted.toarray(), reference.transform(known).toarray(), atol=1e-5)
    identity = np.eye(len(ngrams.vocabulary), dtype=np.float32)
    np.testing.assert_allclose(ngrams.times(new, identity), expected, atol=1e-5)
