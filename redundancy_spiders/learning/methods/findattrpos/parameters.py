"""FindAttrPos's thresholds."""

from dataclasses import dataclass, field

from redundancy_spiders.learning.methods.cleaning import Cleaning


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
    pattern_texts: int = 2
    """And their least number. Ours: one constant text is no evidence of a template."""
    word: float = 0.4
    """The least cosine of two matched words. Ours: it matches `Ave` with `Avenue`."""
    widest_level: int = 1500
    """Apriori keeps this many configurations of each size. Ours: the search is exponential."""
    least_attributes: int = 2
    """The attributes that must agree about a record, if so many are known. Ours."""
    length_ratio: int = 4
    """A text with this many times the words of any known value, plus one, is prose. Ours."""
    cleaning: Cleaning = field(default_factory=Cleaning)
