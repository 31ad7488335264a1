import json

import numpy as np
import pytest
from sklearn.svm import SVR

from wikisr.evaluation import svr


@pytest.fixture(autouse=True)
def small_grid(monkeypatch):
    monkeypatch.setattr(svr, "_COSTS", (1.0, 8.0))
    monkeypatch.setattr(svr, "_WIDTHS", (1.0,))


def sample(count):
    """Ratings that two noisy columns on different scales explain; a tenth are missing."""
    random = np.random.default_rng(1)
    truth = random.normal(size=(count, 2))
    ratings = 50 + 10 * (truth[:, 0] + np.abs(truth[:, 1])) + random.normal(size=count)
    scores = np.where(random.random(truth.shape) < 0.1, np.nan, truth * [1000, 0.001])
    return scores, ratings, np.arange(count)


def test_it_learns_real_ratings_and_not_shuffled_ones():
    scores, ratings, groups = sample(400)
    shuffled = np.random.default_rng(2).permutation(ratings)
    real, chance = (
        np.corrcoef(svr.held_out_predictions(scores, y, groups), y)[0, 1]
        for y in (ratings, shuffled)
    )
    assert real > 0.85
    assert abs(chance) < 0.15


def test_nothing_about_a_held_out_pair_reaches_the_model_that_predicts_it():
    scores, ratings, groups = sample(60)
    groups[1] = groups[0]  # one pair, listed twice
    before = svr.held_out_predictions(scores, ratings, groups)
    fold = next(held_out for _, held_out in svr._folds(groups, 0) if 0 in held_out)
    assert 1 in fold

    ratings[fold] = 1e6
    scores[fold[1:]] = 1e9
    after = svr.held_out_predictions(scores, ratings, groups)
    assert after[0] == before[0]
    assert (np.delete(after, fold) != np.delete(before, fold)).all()


def test_the_stored_numbers_predict_what_scikit_learn_does(monkeypatch):
    monkeypatch.setattr(svr, "_COSTS", (8.0,))
    scores, ratings, groups = sample(60)
    saved = json.dumps(svr.train(scores, ratings, groups).to_dict())
    model = svr.SupportVectorModel.from_dict(json.loads(saved), columns=2)

    filled = np.where(np.isnan(scores), np.nanmedian(scores, axis=0), scores)
    x, y = ((a - a.mean(axis=0)) / a.std(axis=0) for a in (filled, ratings))
    expected = SVR(C=8, gamma=0.5).fit(x, y).predict(x) * ratings.std() + ratings.mean()
    assert model.predict(scores) == pytest.approx(expected, abs=0.05)


def test_an_empty_column_and_equal_ratings_are_harmless():
    scores, _, groups = sample(svr.FEWEST_PAIRS)
    scores[:, 1] = np.nan
    model = svr.train(scores, np.full(len(scores), 3.0), groups)
    model = svr.SupportVectorModel.from_dict(model.to_dict(), columns=2)
    assert model.predict(scores) == pytest.approx(3)


def test_z_scores_are_averaged_with_missing_and_constant_scores_at_the_mean():
    mean = svr.mean_z_score(np.array([1, 3, np.nan]), np.array([5.0, 5, 5]))
    assert mean.tolist() == [-0.5, 0.5, 0]
