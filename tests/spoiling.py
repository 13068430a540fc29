"""Ways to put a fault into the product on purpose, which a check must then catch."""


def spoil(monkeypatch, owner, name, change):
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given, **more: change(sound(*given, **more)))


def negated(value):
    return -value


def field(name):
    return lambda value: value._replace(**{name: -getattr(value, name)})


def each_load(loads):
    return [load.reversed() for load in loads]


def coriolis(terms):
    return [field("magnitude")(term) if term.kind == "Coriolis" else term for term in terms]
