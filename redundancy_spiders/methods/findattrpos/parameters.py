"""FindAttrPos's thresholds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    weak: float = 0.5
    """Tw, the least weak similarity. Ours: it admits the worked example's matches."""
    strong: float = 0.9
    """Ts, the least strong similarity. From the worked example."""
    beta: int = 2
    """The least support, in pages. The worked example has 1, which one chance match meets."""
    beta_share: float = 0.1
    """Each further attribute keeps this share of the support so far. Ours, for large tables."""
    alpha: float = 0.1
    """The least share of a position's matched texts that show a segment pattern. Ours."""
    word: float = 0.4
    """The least cosine of two matched words. Ours: it matches `Ave` with `Avenue`."""
    widest_level: int = 1500
    """Apriori keeps this many configurations of each size. Ours: the search is exponential."""
