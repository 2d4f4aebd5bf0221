import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.domains.loading import built_in_domains, load_domain


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def seeded(write):
    return lambda text, domain="things", name="seeds.csv": load_domain(domain, [write(name, text)])


def identifiers(domain):
    return [name for name, attribute in domain.attributes.items() if attribute.identifies]


def test_the_built_in_domains():
    assert built_in_domains() == ["books", "cars", "forge", "movies"]
    movies = load_domain("movies")
    assert list(movies.attributes) == "title director genre mpaa_rating year runtime".split()
    assert movies.records
    assert movies.profiles
    assert "Drama" in movies.attributes["genre"].values


def test_seeds_come_before_the_domains_own_records(seeded):
    movies = seeded("URL,site,_note,Title,MPAA-Rating\nhttp://a.test/1,a,x,NA,R\n", "movies")
    first, second = movies.records[:2]
    assert first.values == {"title": ("NA",), "mpaa_rating": ("R",)}
    assert (first.url, first.from_seeds, second.from_seeds) == ("http://a.test/1", True, False)
    assert list(movies.attributes) == list(load_domain("movies").attributes)


def test_the_domain_fixes_known_columns_and_the_seeds_new_ones(seeded):
    movies = seeded("title,director,year,cast,studio,gross:money\nA,B,1979,C|D,E,$5\n", "movies")
    shapes = {name: (a.type, a.is_list) for name, a in movies.attributes.items()}
    assert shapes["director"] == shapes["cast"] == ("text", True)
    assert shapes["year"] == ("year", False)
    assert shapes["studio"] == ("text", False)
    assert shapes["gross"] == ("money", False)


def test_a_column_borrows_labels_but_not_a_name_or_a_type(seeded):
    books = seeded("title,Publication Date\nEmma,23 December 1815\n", "books")
    year, date = books.attributes["year"], books.attributes["publication_date"]
    assert set(date.labels) > set(year.labels)
    assert (date.properties, date.type, date.bounds) == (year.properties, "text", None)
    assert books.records[0].values["publication_date"] == ("23 December 1815",)


def test_rows_are_still_named_when_their_header_is_in_another_language(seeded):
    values = seeded("Título,Ano\nCidade de Deus,2002\n", "movies").records[0].values
    assert values["title"] == values["título"] == ("Cidade de Deus",)


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("code,Nombre\nab,Lima\ncd,Lima\n", "nombre"),
        ("sku,maker,lens\n1001,Acme,Wide\n1002,Acme,Zoom\n", "lens"),
        ("team,player_name\nReds,Ann\nBlues,Bo\n", "player_name"),
    ],
)
def test_a_new_domain_finds_the_column_that_names_its_entities(seeded, table, name):
    assert identifiers(seeded(table)) == [name]


def test_a_declared_domain_may_have_no_naming_column(seeded):
    assert identifiers(seeded("make,model\nFord,Ka\n", "cars")) == []


@pytest.mark.parametrize(
    ("header", "typed", "meant"),
    [
        ("x:money", ["1.234,50", "12.000", "1,125"], ["1234.5", "12000", "1.1250"]),
        ("x:money", ["1,234.50", "12,000", "$9.90"], ["1234.5", "12000", "$9.90"]),
        ("x:money", ["１５００．２５"], ["1500.25"]),
        ("x:number", ["1.2E+03", "n/a", "-0,5"], ["1200", "-0.5"]),
        ("x:date", ["31/01/2024", "02/03/2024"], ["2024-01-31", "2024-03-02"]),
        ("x:date", ["1/31/2024", "02/03/2024"], ["2024-01-31", "2024-02-03"]),
        ("x", ["1979.0", "1995.0"], ["1979", "1995"]),
        ("x", ["1.0", "1.10", "0306406152"], ["1.0", "1.10", "0306406152"]),
        ("x", ["12.000", "1\u00a0234,5"], ["12000", "1234.5"]),
    ],
)
def test_a_column_settles_how_its_values_are_read(seeded, header, typed, meant):
    domain = seeded(f"name;{header}\n" + "".join(f"a;{value}\n" for value in typed))
    assert domain.known_values("x") == meant
    assert all(all(record.values.values()) for record in domain.records)


def test_a_json_number_is_never_taken_for_a_grouped_one(seeded):
    domain = seeded('[{"name": "a", "x:number": 1.125}]', name="seeds.json")
    assert domain.known_values("x") == ["1.1250"]


def test_filled_in_values_are_not_knowledge(seeded):
    cars = seeded("make,model,_filled\nFord,Fusion,make\n", "cars")
    assert cars.records[0].values == {"model": ("Fusion",)}


def test_a_folder_of_value_lists(write):
    write("lists/Genre.txt", "Mumblecore  \r\n\r\nNULO\r\nSword, sandal\r\n")
    folder = write("lists/studio", "Ghibli\n").parent
    movies = load_domain("movies", [folder])
    assert movies.attributes["genre"].values[-2:] == ("Mumblecore", "Sword, sandal")
    assert movies.attributes["studio"].values == ("Ghibli",)
    assert "Mumblecore" in load_domain("movies", [folder / "Genre.txt"]).known_values("genre")


def test_a_domain_in_a_folder(write):
    write("wines/domain.toml", '[attributes.grape]\nlist = true\nlabels = ["Cépage"]\n')
    write("wines/records.csv", "grape,vintage:year\nGamay,2019\n")
    write("wines/values/grape.txt", "Syrah\n")
    sites = write("wines/sites.toml", '[cellar]\nstart_url = "http://a.test/"\nallow = "/w/"\n')
    wines = load_domain(str(sites.parent))
    assert wines.name == "wines"
    assert wines.attributes["grape"].is_list
    assert wines.attributes["vintage"].type == "year"
    assert wines.known_values("grape") == ["Syrah", "Gamay"]
    assert wines.profiles["cellar"].allow == ("/w/",)


@pytest.mark.parametrize(
    "xml",
    [
        """<kb><domain name="books"><title>Emma</title></domain><domain name="vans">
           <make name="Ford" mandatory="true" synonyms="Marca"><model>Transit</model>
           <model>Courier</model></make><color>Red</color></domain></kb>""",
        """<vans><makes><make mandatory="true">Ford<synonyms><synonym>Marca</synonym></synonyms>
           <models><model value="Transit"/><model value="Courier"/></models></make></makes>
           <colors><color>Red</color></colors></vans>""",
    ],
)
def test_a_nested_knowledge_base(seeded, xml):
    vans = seeded(xml, "vans", "kb.xml")
    assert [record.values for record in vans.records] == [
        {"make": ("Ford",), "model": ("Transit",)},
        {"make": ("Ford",), "model": ("Courier",)},
    ]
    make = vans.attributes["make"]
    assert (make.implied_by, make.mandatory, make.labels) == ("model", True, ("Make", "Marca"))
    assert vans.known_values("color") == ["Red"]
    assert list(vans.attributes) == ["make", "model", "color"]


def test_records_in_xml(seeded):
    xml = """<items><item><title>Good Omens</title><author><value>Pratchett</value>
             <value>Gaiman</value></author></item><book title="Emma" year="1815"/></items>"""
    assert [record.values for record in seeded(xml, name="feed.xml").records] == [
        {"title": ("Good Omens",), "author": ("Pratchett", "Gaiman")},
        {"title": ("Emma",), "year": ("1815",)},
    ]


def test_xml_cannot_read_another_file(seeded, write):
    other = write("other.txt", "private")
    xml = f'<!DOCTYPE k [<!ENTITY e SYSTEM "{other.as_uri()}">]><k><color>Red&e;</color></k>'
    assert seeded(xml, name="kb.xml").known_values("color") == ["Red"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("s.csv", "title,year\n", "has no rows"),
        ("s.csv", "url,_note\nhttp://a.test/,x\n", "has no attribute"),
        ("s.csv", "title,out:date\nA,01/02/2024\n", "may be 2024-02-01 or 2024-01-02"),
        ("s.csv", "title,price:money\nA,dear\n", "holds a money, but no value does"),
        ("s.xml", "<kb><make>", "Correct the XML"),
    ],
)
def test_unusable_seeds_are_refused_with_the_cause(seeded, name, text, cause):
    with pytest.raises(UserError, match=cause):
        seeded(text, name=name)


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("[attributes.a]\nlabel = 1", r"\[attributes.a\].*unknown field `label`"),
        ('[attributes.a]\ntype = "cash"', "no type called 'cash'"),
        ('[attributes.a]\npattern = "("', "not a regular expression"),
        ('[attributes.a]\nimplied_by = "b"', r"Add \[attributes.b\]"),
        ("[attributes.url]", "keep for themselves"),
        ("[attributes", "Correct the TOML"),
    ],
)
def test_a_faulty_definition_is_refused_with_the_cause(write, definition, cause):
    with pytest.raises(UserError, match=cause):
        load_domain(str(write("wines/domain.toml", definition).parent))


def test_an_unknown_domain_lists_the_known_ones():
    with pytest.raises(UserError, match=r"films is no domain.*books, cars, forge, movies"):
        load_domain("films")
