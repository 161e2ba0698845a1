"""Places on the map: UMAP of the codes, a quick stand-in for it, and selections drawn on it."""

import warnings

import numpy as np

from newsloom.arrays import Bools, Floats, Ints, unit_rows

# UMAP lays out at most this many articles. The others are placed among their neighbours.
MOST_LAID_OUT = 30_000
_NEIGHBOURS = 15
_EPOCHS = 200  # UMAP's 500 for small maps keep no more of each article's neighbours near it.
_SMALL = 5000
_FEWEST_FOR_UMAP = 8
# An empty band may take this share of the map, which is enough to show that it parts two islands.
_WIDEST_SEA = 0.02
# Bands are measured between this many of the articles, so a few strays do not break one up.
_KNOTS = 2000


def quick_layout(codes: Floats) -> Floats:
    """The first two principal components."""
    sample = codes[:: len(codes) // 5000 + 1].astype(np.float64)
    centre = sample.mean(axis=0)
    axes = np.zeros((codes.shape[1], 2))
    found = np.linalg.eigh((sample - centre).T @ (sample - centre))[1][:, :-3:-1]
    axes[:, : found.shape[1]] = found
    return np.asarray(codes @ axes.astype(np.float32) - centre @ axes, np.float32)


def umap_layout(codes: Floats, seed: int, epochs: int = _EPOCHS) -> Floats:
    """UMAP on cosines, with our own neighbour search, which repeats exactly."""
    from newsloom.analysis.lazy_umap import UMAP
    from newsloom.models.neighbours import dense_neighbours

    if len(codes) < _FEWEST_FOR_UMAP:
        return quick_layout(unit_rows(codes))
    # In a small corpus, a few stories from each template would otherwise make an island apiece.
    small = len(codes) <= _SMALL
    count = min(max(_NEIGHBOURS, min(len(codes) // 20, 100) * small), len(codes) // 2)
    ids, cosines = dense_neighbours(codes, count - 1)
    ids = np.column_stack([np.arange(len(codes), dtype=np.int32), ids])
    distances = np.column_stack([np.zeros(len(codes), np.float32), np.maximum(1 - cosines, 0)])
    mapper = UMAP(
        n_neighbors=count,
        min_dist=0.7 if small else 0.25,
        n_epochs=epochs,
        metric="cosine",
        precomputed_knn=(ids, distances),
        force_approximation_algorithm=True,
        compatibility_layout=False,
        init="pca",  # UMAP's own start takes twice as long to compile as all the rest.
        random_state=seed % 2**32,
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of unused features
        return np.asarray(mapper.fit_transform(unit_rows(codes)), np.float32)


def rehearse(articles: int) -> None:
    """Compile, or load, the code that a map of so many articles runs. UMAP has three kinds."""
    size = 100 if articles <= 1024 else 2000 if articles < 4096 else _SMALL + 1
    umap_layout(np.random.default_rng(0).random((size, 8), np.float32), seed=0, epochs=20)


def draw_map(codes: Floats, copy_of: Ints, seed: int) -> Floats:
    """A place for every article with a code, and NaN for the rest."""
    rows = np.flatnonzero((copy_of == np.arange(len(codes))) & codes.any(axis=1))
    rows = np.random.default_rng(seed).permutation(rows)[:MOST_LAID_OUT]
    # Identical codes would scatter into false islands.
    _, first = np.unique(np.round(unit_rows(codes[rows]), 3) + 0, axis=0, return_index=True)
    rows = np.sort(rows[first])
    places = np.full((len(codes), 2), np.nan, np.float32)
    places[rows] = umap_layout(codes[rows], seed)
    return place_the_rest(codes, places, copy_of)


def place_the_rest(codes: Floats, places: Floats, copy_of: Ints) -> Floats:
    """Put each article that lacks a place among its placed neighbours, and copies on one point."""
    placed, leads = ~np.isnan(places[:, 0]), copy_of == np.arange(len(codes))
    missing = np.flatnonzero(~placed & leads)
    missing = missing[codes[missing].any(axis=1)]
    places = places.copy()
    if len(missing):
        from newsloom.models.neighbours import dense_neighbours

        anchors = np.flatnonzero(placed & leads)
        ids, cosines = dense_neighbours(codes[anchors], min(4, len(anchors)), codes[missing])
        near = places[anchors[ids]]
        # Neighbours on another island must not pull the article into the sea between.
        apart = np.linalg.norm(near - near[:, :1], axis=2) > 0.04 * np.ptp(places[anchors])
        weights = np.where(apart, 0, 1 / (np.maximum(1 - cosines, 0) + 1e-6))
        places[missing] = np.einsum("nk,nkd->nd", weights, near) / weights.sum(axis=1)[:, None]
    return places[copy_of]


def pulled_apart(places: Floats, probabilities: Floats) -> Floats:
    """The map once for each class, side by side, with unsure articles on the way between."""
    classes = probabilities.shape[1]
    angles = np.pi + 2 * np.pi * np.arange(classes) / classes
    reach = 0.55 * (np.nanmax(places) - np.nanmin(places)) / np.sin(np.pi / classes)
    pull = probabilities**4 / (probabilities**4).sum(axis=1, keepdims=True)
    homes = reach * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(places - np.nanmean(places, axis=0) + pull @ homes, np.float32)


def fitted(places: Floats) -> Floats:
    """The places stretched over the unit square, with wide stretches of empty sea narrowed.

    UMAP puts an unconnected island anywhere, and it would squash the rest into a corner. Left and
    right, and up and down, stay in order.
    """
    return np.column_stack([_fitted_line(line) for line in places.T]).astype(np.float32)


def _fitted_line(line: Floats) -> Floats:
    known = np.sort(line[~np.isnan(line)])
    knots = np.unique(np.append(known[:: len(known) // _KNOTS + 1], known[-1:]))
    if len(knots) < 2:
        return np.where(np.isnan(line), np.nan, 0.5)
    gaps, widest = np.diff(knots).astype(float), max(_WIDEST_SEA, 8 / len(knots))
    for _ in range(30):  # Narrowing one gap makes the others a larger share of the whole.
        gaps = np.minimum(gaps, widest * gaps.sum())
    return np.asarray(np.interp(line, knots, np.append(0, gaps.cumsum() / gaps.sum())))


def inside(places: Floats, outline: Floats) -> Bools:
    """Which places lie within a polygon, by the even-odd rule."""
    found = np.zeros(len(places), bool)
    boxed = ((places >= outline.min(axis=0)) & (places <= outline.max(axis=0))).all(axis=1)
    x, y = places[boxed].T.copy()
    within = np.zeros(len(x), bool)
    for (x1, y1), (x2, y2) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y1 != y2:
            within ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * ((x2 - x1) / (y2 - y1)))
    found[boxed] = within
    return found


def heart(places: Floats) -> Floats:
    """Where a group of places is densest, for its name."""
    some = places[:: len(places) // 400 + 1]
    distances = np.linalg.norm(some[:, None] - some[None], axis=2)
    near = distances <= np.quantile(distances, 0.15)
    return np.asarray(some[near[near.sum(axis=1).argmax()]].mean(axis=0))
