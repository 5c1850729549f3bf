"""Units and number words in the languages that the newsroom reads, in plain lower case."""

from decimal import Decimal
from typing import NamedTuple

from aubebot.newsroom.words import plain_words


class Unit(NamedTuple):
    name: str  # as a French text writes it
    kind: str  # units of one kind can be compared
    size: Decimal = Decimal(1)
    known: bool = True  # otherwise it is whatever noun followed the number


def _spellings(text: str) -> list[tuple[str, ...]]:
    return [tuple(plain_words(spelling)) for spelling in text.split(",")]


_MULTIPLIERS = {
    3: "mille thousand mil tausend tisic tis tis. tys tys. tysiecy tysiace",
    6: """million millions millionen mio mio. mn mln mln. mil. milhao milhoes millon millones
          milion milionu miliony milionow miliona""",
    9: """milliard milliards milliarde milliarden mrd mrd. mld mld. md mds bn billion billions
          bilhao bilhoes miliarda miliardy miliard miliardow""",
    12: "trillion trillions trilhao trilhoes billionen billon billones",
}
MULTIPLIERS = {word: power for power, words in _MULTIPLIERS.items() for word in words.split()}

# name, kind, size, symbols (case counts), spellings (it does not)
_UNITS = [
    ("%", "%", "1", "%", "pour cent, percent, per cent, prozent, por cento, por ciento, procent"),
    ("€", "€", "1", "€ EUR", "euro, euros, eur"),
    ("$", "$", "1", "$ US$ USD", "dollar, dollars, dolar, dolares, dolaru, dolarow"),
    ("£", "£", "1", "£ GBP", "livres sterling, pfund"),
    ("R$", "R$", "1", "R$ BRL", "reais"),
    ("Kč", "Kč", "1", "Kč CZK", "korun, couronnes"),
    ("zł", "zł", "1", "zł PLN", "zlotych, zlotys"),
    ("CHF", "CHF", "1", "CHF", "francs suisses, franken"),
    ("km/h", "km/h", "1", "km/h kph", "kilometres par heure, kilometres per hour"),
    ("km", "m", "1e3", "km", "kilometre, kilometres, kilometer, kilometers, kilometern"),
    ("km", "m", "1e3", "", "kilometros, quilometros, kilometru, kilometrow"),
    ("m", "m", "1", "m", "metre, metres, meter, meters, metern, metros, metru, metrow"),
    ("cm", "m", "1e-2", "cm", "centimetres, centimeters, zentimeter, centimetros"),
    ("mm", "m", "1e-3", "mm", "millimetres, millimeters, millimeter, milimetros"),
    ("nm", "m", "1e-9", "nm", "nanometres, nanometers, nanometer, nanometros"),
    ("m²", "m²", "1", "m² m2", "metres carres, square metres, square meters, quadratmeter"),
    ("ha", "m²", "1e4", "ha", "hectare, hectares, hektar, hectareas, hektaru, hektarow"),
    ("km²", "m²", "1e6", "km² km2", "kilometres carres, square kilometres, square kilometers"),
    ("litres", "l", "1", "L", "litre, litres, liter, liters, litros, litru, litrow"),
    ("m³", "l", "1e3", "m³ m3", "metres cubes, cubic metres, cubic meters, kubikmeter"),
    ("kg", "kg", "1", "kg", "kilos, kilogrammes, kilograms, kilogramm, quilos"),
    ("tonnes", "kg", "1e3", "t", "tonne, tonnes, tons, tonnen, toneladas, tun, ton"),
    ("°C", "°C", "1", "°C ℃", "degres, degrees, grad, grados, graus, stupnu, stopni"),
    ("Wh/kg", "Wh/kg", "1", "Wh/kg", "wattheures par kilo"),
    ("minutes", "minutes", "1", "min", "minutes, minuten, minutos, minut"),
    ("heures", "heures", "1", "", "heures, hour, hours, stunden, horas, hodin, godzin"),
    ("jours", "jours", "1", "", "jours, day, days, tage, tagen, dias, dni, dnu"),
    ("mois", "mois", "1", "", "mois, month, months, monate, monaten, meses, mesicu, miesiecy"),
    ("ans", "ans", "1", "", "ans, annees, year, years, jahre, jahren, anos, let, lat"),
    ("foyers", "foyers", "1", "", "foyers, menages, homes, households, haushalte, hogares"),
    ("emplois", "emplois", "1", "", "emplois, jobs, arbeitsplatze, empleos, empregos"),
    ("personnes", "personnes", "1", "", "personnes, people, menschen, personas, pessoas, osob"),
    ("patients", "patients", "1", "", "patients, patienten, pacientes, pacientu, pacjentow"),
]
for _symbol, _prefix, _size in [
    ("", "", "1"),
    ("k", "kilo", "1e3"),
    ("M", "mega", "1e6"),
    ("G", "giga", "1e9"),
    ("T", "tera", "1e12"),
]:
    _power = ("watt", "watts", "vatios", "wattu", "watow")
    _energy = ("wattheure", "wattheures", "watt heures", "watt hour", "watt hours", "wattstunden")
    for _kind, _symbols, _words in [("W", ("W", "Wc", "Wp"), _power), ("Wh", ("Wh",), _energy)]:
        _UNITS.append(
            (
                _symbol + _kind,
                _kind,
                _size,
                " ".join(_symbol + symbol for symbol in _symbols),
                ",".join(_prefix + word for word in _words),
            )
        )

SYMBOLS: dict[str, Unit] = {}
SPELLED: dict[tuple[str, ...], Unit] = {}
for _name, _kind, _size, _signs, _spelled in _UNITS:
    SYMBOLS |= dict.fromkeys(_signs.split(), Unit(_name, _kind, Decimal(_size)))
    SPELLED |= dict.fromkeys(_spellings(_spelled), Unit(_name, _kind, Decimal(_size)))

COUNTED = {"foyers", "emplois", "personnes", "patients"}
DURATIONS = {"minutes", "heures", "jours", "mois", "ans"}

MONTHS = set(
    plain_words(
        """janvier février mars avril mai juin juillet août septembre octobre novembre décembre
        january february march april may june july august september october november december
        januar februar märz juni juli oktober dezember enero febrero marzo abril mayo junio julio
        agosto septiembre octubre noviembre diciembre janeiro fevereiro março maio junho julho
        setembro outubro novembro dezembro ledna února března dubna května června července srpna
        září října listopadu prosince stycznia lutego marca kwietnia maja czerwca lipca sierpnia
        września października listopada grudnia jan feb apr aug sep sept oct nov dec janv févr"""
    )
)

SMALL_NUMBERS = {
    word: value
    for words in (
        "deux trois quatre cinq six sept huit neuf dix onze douze",
        "two three four five six seven eight nine ten eleven twelve",
        "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
        "dos tres cuatro cinco seis siete ocho nueve diez once doce",
        "dois três quatro cinco seis sete oito nove dez onze doze",
    )
    for value, word in enumerate(plain_words(words), 2)
}
