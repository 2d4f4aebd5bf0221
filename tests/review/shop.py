"""A made-up shop with styles, pictures, a second list, and a page that tries what it may not."""

from tests.learning.training.library import word
from tests.support.server import Reply

PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"/>'
MARKUP_AS_TEXT = "<img src=x onerror=document.title='ran'> lamp"
MAKERS = "Alder Birch Cedar Damson Elder".split()


def name(number):
    return MARKUP_AS_TEXT if number == 2 else f"{word(number + 20)} {word(5 * number + 1)} lamp"


def card(number):
    sale = f'<b class="sale">£{number + 20}.50</b>' if number % 3 == 1 else ""
    stock = "Ask us" if number % 4 == 3 else f"{number + 2} left"
    return (
        f'<li class="lamp" data-shelf="S{number}"><img src="/lamp/{number}.svg">'
        f'<h3><a href="/lamp/{number}">{name(number).replace("<", "&lt;")}</a></h3>'
        f'<span class="maker">{MAKERS[number % 5]} and Sons</span> '
        f'<i class="cost">£{number + 30}.00</i> {sale} <u class="stock">{stock}</u></li>'
    )


def shop(elsewhere):
    """`elsewhere` is a server that nothing may call."""
    tries = f"""<meta http-equiv="refresh" content="900;url={elsewhere}/refresh">
        <link rel="prefetch" href="{elsewhere}/prefetch"><link rel="stylesheet" href="/hop.css">
        <style>h1 {{ background: image-set("{elsewhere}/set.png" 1x) }}
        h2 {{ background: url({elsewhere}/url.png) }}</style>
        <h1 onclick="document.title='ran'">Lamps</h1><h2><a href="{elsewhere}/link">Partner</a></h2>
        <script>document.querySelector("h1").textContent = "ran"</script>
        <iframe src="{elsewhere}/frame"></iframe><img src="{elsewhere}/img.png"><img src="/logout">
        <img src="/private/secret.svg">"""
    fairs = "".join(
        f'<div class="fair"><h4><a href="/fair/{n}">{word(n + 90)} fair</a></h4>'
        f"<time>2031-03-1{n}</time></div>"
        for n in range(5)
    )

    def listing(numbers, pager):
        return (
            f'<title>Lamps</title><link rel="stylesheet" href="/site.css">{tries}'
            f"<ul>{''.join(map(card, numbers))}</ul>{pager}<section>{fairs}</section>"
        )

    css, svg = {"Content-Type": "text/css"}, {"Content-Type": "image/svg+xml"}
    site = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private/", headers={}),
        "/lamps": listing(range(8), '<a rel="next" href="/lamps?page=2">Next</a>'),
        "/lamps?page=2": listing(range(8, 14), ""),
        "/site.css": Reply('@import "more/colours.css"; h3 { margin: 0 }', headers=css),
        "/more/colours.css": Reply("h1 { color: rgb(1, 2, 3) }", headers=css),
        "/hop.css": Reply(status=302, headers={"Location": f"{elsewhere}/hop.css"}),
    }
    for number in range(14):
        site[f"/lamp/{number}.svg"] = Reply(PIXEL, headers=svg)
        site[f"/lamp/{number}"] = (
            f"<title>Lamp</title><h1>Lamp</h1><p>Shade: <em class=shade>{word(number + 60)}</em>"
        )
    return site
