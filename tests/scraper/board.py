"""A made-up job board in two designs, with a second list beside its jobs."""

from tests.learning.training.library import word

TOWNS = "Leeds Bristol Glasgow Cardiff Derby".split()


def job(number, rise=0):
    return {
        "title": f"{word(number + 20)} {word(5 * number + 1)} fitter",
        "company": f"{word(3 * number + 40)} Works",
        "town": TOWNS[number % len(TOWNS)],
        "pay": 21_000 + 750 * number + rise,
    }


def card(number, rise=0):
    return (
        '<li class="job"><h3><a href="/job/{0}">{title}</a></h3><p class="company">{company}</p>'
        '<span class="town">{town}</span> <b class="pay">£{pay:,}</b></li>'
    ).format(number, **job(number, rise))


def tile(number, rise=0):
    return (
        '<li class="tile"><a class="role" href="/job/{0}">{title}</a><div><i class="wage">£{pay:,}'
        '</i> <em class="place">{town}</em> <u class="employer">{company}</u></div></li>'
    ).format(number, **job(number, rise))


def board(numbers=range(12), design=card, rise=0):
    jobs = "".join(design(number, rise) for number in numbers)
    fairs = "".join(
        f'<div class="fair"><h4><a href="/fair/{n}">{word(n + 90)} fair</a></h4>'
        f"<time>2031-03-1{n}</time></div>"
        for n in range(5)
    )
    return f"<title>Jobs</title><h1>Jobs</h1><ul>{jobs}</ul><section>{fairs}</section>"


def name_of(columns, value):
    """The learner chooses the names, so a test finds a column by a value."""
    return next(column.name for column in columns if value in column.values)
