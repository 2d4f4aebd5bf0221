"""WEIR's thresholds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    template_share: float = 0.2
    """A template text stands on this share of the pages. The paper's 0.4 misses optional rows."""
    pivot_distance: int = 4
    """The most steps from a pivot to its value. From the authors' code."""
    least_filled: float = 0.2
    """A rule gives a value on this share of the pages. From the paper."""
    unlabelled_filled: float = 0.9
    """An attribute that no site labels stands on this share of some site's pages. Ours."""
    longest_value: int = 250
    """The characters in a rule's median value. The authors' 96 would cut off summaries."""
    longest_list: int = 40
    """The values that a rule gives on its median page. Ours: more make a menu or a table."""
    least_identifiers: int = 2
    """The known names that a rule must read to be a site's identifier. Ours."""
    least_shared: int = 5
    """The entities that two sites must share to be compared. From the authors' code."""
    most_shared: int = 40
    """The entities on which two sites are compared. The authors' 20 miss rare attributes."""
    most_distance: float = 0.6
    """Rules further apart are unrelated. The authors' 0.5 parts lists that sites word freely."""
    generating_pages: int = 12
    """The pages of a site that rules are generated from. The authors take 10."""
    same_node_share: float = 0.2
    """Two rules overlap if they read one text on this share of pages. The authors take one page."""
    same_value_share: float = 0.8
    """They overlap too if they give the same value on this share, wherever it stands. Ours."""
    confirmed_share: float = 0.25
    """An attribute is a list if other sites confirm this share of its further values. Ours."""
