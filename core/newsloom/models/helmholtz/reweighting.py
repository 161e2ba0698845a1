"""The wake phase of reweighted wake-sleep (Bornschein and Bengio, 2015).

The paper's wake phase believes recognition's one guess, however poor. This one takes several
guesses, and lets the generative network say which explains the article best. Both networks then
learn from that guess, so recognition also learns from real articles, and not from dreams alone.
"""

import numpy as np

from newsloom.arrays import Floats, Sparse
from newsloom.models.compute.algebra import coin_flips
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.helmholtz.wake_sleep import Networks, Phase

DRAWS = 6
# So that the guesses explore: about this many units that recognition rules out are tried in each,
_EXPLORED = 0.6
# and a unit that it is sure of is on in only this share of them.
_SUREST = 0.7


def reweighted_states(
    networks: Networks,
    counts: Sparse,
    recognised: Floats,
    rng: np.random.Generator,
    draws: int = DRAWS,
) -> Floats:
    """A state for each article. With more `draws`, it comes ever nearer to p(state | article)."""
    proposal = np.clip(recognised, min(_EXPLORED / recognised.shape[1], 1 - _SUREST), _SUREST)
    states = coin_flips(np.tile(proposal, (draws, 1, 1)), rng)
    joint = networks.log_fit(counts, states) + _log_chance(states, networks.prior)
    log_weights = joint - _log_chance(states, proposal)
    # The largest after adding Gumbel noise is a draw in proportion to the weights.
    chosen = (log_weights + rng.gumbel(size=log_weights.shape)).argmax(axis=0)
    return np.asarray(states[chosen, np.arange(len(chosen))])


def reweighted_wake(
    networks: Networks,
    counts: Sparse,
    optimiser: Optimiser,
    rates: tuple[float, float],
    rng: np.random.Generator,
) -> Phase:
    """Teach both networks from real articles. `rates` are generation's and recognition's."""
    recognised = networks.recognise(counts)
    phase = Phase(counts, recognised, reweighted_states(networks, counts, recognised, rng))
    networks.learn_to_generate(counts, phase.states, rates[0])
    optimiser.climb(networks.recognition_gradient(phase), rates[1])
    return phase


def _log_chance(states: Floats, chances: Floats) -> Floats:
    return np.asarray(np.log(np.where(states, chances, 1 - chances)).sum(axis=-1))
