"""WEIR's thresholds."""

from dataclasses import dataclass, field

from redundancy_spiders.learning.methods.cleaning import Cleaning


@dataclass(frozen=True)
class Parameters:
    template_share: float = 0.2
    """A template text stands on this share of the pages. The paper's 0.4 misses optional rows."""
    pivot_distance: int = 4
    """The most steps from a pivot to its value. From the authors' code."""
    pivot_lengths: range = range(2, 64)
    """The characters of a pivot. From the authors' code."""
    least_filled: float = 0.2
    """A rule gives a value on this share of the pages. From the paper."""
    unlabelled_filled: float = 0.9
    """An attribute that no site labels stands on this share of some site's pages. Ours."""
    adjacent: int = 1
    """A site labels it with a pivot that is at most so many steps before it. Ours."""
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
    long_page_texts: int = 800
    """A site has long pages if its median one has more texts. Ours."""
    most_shared_long: int = 20
    """The entities on which sites with long pages are compared. From the authors' code."""
    other_pages: int = 8
    """The further pages of a site on which its rules are read. Ours: the paper reads them all."""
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
    least_pages: int = 2
    """The generating pages on which a rule must reach a text. Ours."""
    fixed_share: float = 0.9
    """A text on this share of the generating pages is no value. Ours."""
    stray_share: float = 0.25
    """A rule reaches such a text, or another label's value, on at most this share. Ours."""
    equal_labels: int = 3
    """Of the rules from labels that reach the same nodes, so many are read. Ours."""
    label_distance: int = 2
    """A pivot this near before a value is its label. Ours."""
    list_depth: int = 4
    """A list's repeated element is among this many last steps of its values' path. Ours."""
    most_partners: int = 5
    """The rules of each other site that a rule is measured against. Ours."""
    least_dice: float = 0.2
    """The share of their words and sizes that two rules must have in common for that. Ours."""
    agreeing: float = 0.4
    """Two values this near agree. Ours."""
    least_agreements: int = 3
    """The entities on which two rules must agree. Ours: fewer agree by chance."""
    least_variety: int = 2
    """The different values among those agreements. Ours: a constant agrees with any other."""
    imagined_disagreements: int = 1
    """Added when pairs are ranked. Ours: a few lucky entities must not beat many good ones."""
    family_cost: float = 0.008
    """Added to a pair's rank for each family below the first. Ours, to settle near ties."""
    step_cost: float = 0.004
    """Likewise for each step of a rule. Ours."""
    piece_cost: float = 0.016
    """Likewise for a piece of a text. Ours: the paper's rules read whole texts."""
    empty_cost: float = 0.03
    """Likewise, times the share of pages on which a rule gives nothing. Ours."""
    most_cuts: int = 2
    """How often a rule's texts are cut again into pieces. Ours."""
    short_text: int = 60
    """Only a text of so many characters is a list, or a typed value with a remark. Ours."""
    member_words: int = 3
    """Of a list's median member. Ours: longer pieces are the clauses of a sentence."""
    probed_texts: int = 10
    """The texts of a rule that are searched for typed values. Ours."""
    typed_share: float = 0.5
    """More than this share of them must hold a value of one type. Ours."""
    separated_texts: int = 2
    """The texts of a rule that must hold a separator, for them to be split at it. Ours."""
    name_words: int = 12
    """The most words of a name. Ours."""
    text_words: int = 30
    """The most words of a text that begins or ends with a name. Ours."""
    least_unique: float = 0.7
    """The share of an identifier's values that differ. Ours: namesakes repeat a few."""
    titled_share: float = 0.5
    """An identifier whose value is in the title of this share of pages is preferred. Ours."""
    unique_power: int = 2
    """That share counts to this power when identifiers are ranked. Ours: side boxes repeat."""
    contained_share: float = 0.9
    """A list holds a rule's value on this share of the pages, to take its place. Ours."""
    known_share: float = 0.3
    """Of a mapping's values, to take a domain's attribute's name without its label. Ours."""
    readable_share: float = 0.8
    """Of a mapping's values, which must be of that attribute's type. Ours."""
    label_words: int = 4
    """The most words of a label that names an attribute. Ours."""
    colon_weight: int = 2
    """A label that ends in a colon counts so many times. Ours."""
    cleaning: Cleaning = field(default_factory=Cleaning)
