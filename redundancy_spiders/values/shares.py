"""The two ways in which a count is compared with half of a total."""


def is_majority(count: float, total: float) -> bool:
    return 2 * count > total


def is_half_or_more(count: float, total: float) -> bool:
    return 2 * count >= total
