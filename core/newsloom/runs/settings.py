"""Everything that decides a run. A preset is only a set of these values."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    from newsloom.models.helmholtz.estimator import HelmholtzMachine
    from newsloom.models.rbm.estimator import RBMEncoder
    from newsloom.text.tokenize.tokenizer import Tokenizer

FEWEST_ARTICLES = 10
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "yanagimoto": {
        "max_words": 2604,
        "word_classes": "paper",
        "layer_sizes": (1000, 500, 250, 100),
        "units": "binary",
        "sparsity": 0.0,
        "epochs": 10,
        "learning_rate": 0.05,
        "fine_tune": False,
        "init": "lsa",  # These codes are too coarse to start the topics from.
    },
    "chang-zhang": {
        "max_words": 2000,
        "stem": False,
        "init": "random",
        "rule": "plain",
        "steps": 1000,
        "weighting": "none",
        "background": False,
        "spare_units": 1,
    },
}


@dataclass(frozen=True)
class Settings:
    """The parameters of `Vectorizer`, `RBMEncoder` and `HelmholtzMachine`, under the same names."""

    preset: str = "default"
    seed: int = 0

    language: str = "auto"
    word_classes: str = "content"
    stem: bool = True
    max_words: int = 30_000
    stop_words: tuple[str, ...] = ()
    keep_words: tuple[str, ...] = ()
    restored_passages: tuple[str, ...] = ()

    layer_sizes: tuple[int, ...] = (500, 250, 100)
    epochs: int | None = None
    batch_size: int = 128
    fine_tune: bool = True
    units: str = "softmax"
    sparsity: float = 0.04
    learning_rate: float = 0.006

    n_topics: int | None = None  # by default chosen from the articles
    inputs: str = "counts"
    init: str = "codes"
    rule: str = "reweighted"
    n_starts: int | None = None
    steps: int | None = None
    weighting: str = "tfidf"
    background: bool = True
    spare_units: int = 0

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, list):  # as JSON hands them back
                object.__setattr__(self, name, tuple(value))

    @classmethod
    def of(cls, preset: str = "default", **changes: Any) -> "Settings":
        """A preset, with some of its values changed."""
        if preset not in PRESETS:
            raise NewsloomError(
                f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}."
            )
        names = [field.name for field in fields(cls)]
        if unknown := sorted(set(changes) - set(names)):
            raise NewsloomError(
                f"There is no setting {unknown[0]!r}. They are: {', '.join(names)}."
            )
        return cls(preset, **(PRESETS[preset] | changes))

    def tokenizer(self) -> "Tokenizer":
        from newsloom.text.tokenize.tokenizer import Tokenizer

        return Tokenizer(
            self.language, self.word_classes, self.stem, self.stop_words, self.keep_words
        )

    def encoder(self) -> "RBMEncoder":
        from newsloom.models.rbm.estimator import RBMEncoder

        names: tuple[str, ...] = ("layer_sizes", "epochs", "batch_size", "fine_tune", "units")
        names += ("sparsity", "learning_rate")
        return RBMEncoder(random_state=self.seed, **{name: getattr(self, name) for name in names})

    def machine(self) -> "HelmholtzMachine":
        from newsloom.models.helmholtz.estimator import HelmholtzMachine

        names = (
            "inputs",
            "init",
            "rule",
            "n_starts",
            "steps",
            "weighting",
            "background",
            "spare_units",
        )
        chosen = {name: getattr(self, name) for name in names}
        return HelmholtzMachine(self.n_topics, random_state=self.seed, **chosen)
