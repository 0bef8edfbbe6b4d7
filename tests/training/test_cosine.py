import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array

from callroute.training.cosine import bellegarda, descend, fit_cosine
from tests.scoring import oracles

TERMS, ROUTES, ETA, GAMMA = 6, 4, 5.0, 3.0


def unit(matrix, axis):
    return matrix / np.linalg.norm(matrix, axis=axis, keepdims=True)


def descended(columns, queries, labels, step):
    moved, rows = columns.copy(), csr_array(queries)
    starts, terms = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
    descend(moved, starts, terms, rows.data, labels, np.arange(len(labels)), ETA, GAMMA, step)
    return unit(moved, 0)


def problem(seed, count):
    rng = np.random.default_rng(seed)
    queries = rng.random((count, TERMS)) * (rng.random((count, TERMS)) < 0.6) + np.eye(TERMS)[0]
    return unit(rng.normal(size=(TERMS, ROUTES)), 0), unit(queries, 1), rng.integers(ROUTES, size=count)


@pytest.mark.parametrize("seed", range(10))
def test_bellegardas_weighting(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(0.8, (12, rng.integers(2, 6)))
    for found, expected in zip(bellegarda(counts), oracles.bellegarda(counts.tolist()), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-12)


def test_a_word_of_one_route_has_full_weight_and_a_word_of_all_has_none():
    assert bellegarda(np.array([[5, 0, 0], [2, 2, 2], [0, 0, 0]]))[0] == pytest.approx([1, 0, 0])


@pytest.mark.parametrize("seed", range(10))
def test_a_step_follows_the_numerical_gradient_of_the_loss(seed):
    columns, queries, labels = problem(seed, 1)

    def loss(flat):
        return oracles.gpd_loss(flat.reshape(TERMS, ROUTES).T, queries[0], labels[0], ETA, GAMMA)

    gradient = approx_fprime(columns.ravel(), loss).reshape(TERMS, ROUTES)
    assert np.abs(gradient).max() > 0.01
    np.testing.assert_allclose(
        (columns - descended(columns, queries, labels, 1e-6)) / 1e-6, gradient, atol=1e-5
    )


def test_a_pass_equals_renormalising_after_every_query():
    columns, queries, labels = problem(0, 40)
    slowly = columns
    for at in range(len(labels)):
        slowly = descended(slowly, queries[at : at + 1], labels[at : at + 1], 0.3)
    np.testing.assert_allclose(descended(columns, queries, labels, 0.3), slowly, atol=1e-5)


def test_a_query_without_weight_moves_nothing():
    columns = problem(0, 1)[0]
    np.testing.assert_allclose(descended(columns, np.zeros((1, TERMS)), np.array([1]), 0.3), columns)


def test_descent_starts_from_bellegardas_columns_and_lowers_the_error():
    rng = np.random.default_rng(0)
    labels = rng.choice(ROUTES, 1000, p=[0.7, 0.1, 0.1, 0.1])
    counts = rng.poisson(rng.gamma(4, 0.1, (ROUTES, 30))[labels])
    before, after = (fit_cosine(csr_array(counts), labels, ROUTES, *epochs) for epochs in ([0], []))
    _, matrix = oracles.bellegarda([[row[labels == j].sum() for j in range(ROUTES)] for row in counts.T])
    np.testing.assert_allclose(before.columns, unit(np.array(matrix), 0), atol=1e-6)
    np.testing.assert_allclose(np.linalg.norm(after.columns, axis=0), 1, atol=1e-6)
    errors = [
        np.mean(((counts * r.term_weights) @ r.columns).argmax(axis=1) != labels) for r in (before, after)
    ]
    assert errors[1] < 0.7 * errors[0]


def test_a_route_without_examples_leaves_every_column_finite():
    router = fit_cosine(csr_array(np.eye(3)), np.array([0, 1, 1]), 3)
    assert np.isfinite(router.columns).all()
    assert router.columns.argmax(axis=1).tolist() == [0, 1, 1]
