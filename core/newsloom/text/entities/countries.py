"""Countries by every name that they have in the four languages, from Babel's copy of CLDR."""

from functools import cache

from babel import Locale

_LOCALES = ("en", "ja", "ko", "zh", "zh_Hant")
# Babel's territories that are no country.
_NO_COUNTRY = ("EU", "EZ", "UN", "QO", "XA", "XB", "ZZ")
# What the news calls a country, where CLDR differs. The first is shown. Model-written.
_IN_THE_NEWS = {
    "US": "United States|U.S.|USA|America|United States of America|米国|アメリカ",
    "GB": "United Kingdom|UK|Britain|Great Britain|英国",
    "HK": "Hong Kong|香港|홍콩",
    "MO": "Macao|Macau|マカオ|澳门|마카오",
    "KR": "South Korea|한국",
    "KP": "North Korea",
    "TR": "Turkey|터키",
    "CZ": "Czechia|Czech Republic",
    "CI": "Ivory Coast",
    "MM": "Myanmar|Burma",
    "PS": "Palestine",
    "NL": "Netherlands|Holland",
    "AE": "United Arab Emirates|UAE",
    "AU": "Australia|豪州|호주",
    "SU": "Soviet Union|USSR|ソ連|苏联|소련",
    "DE": "Germany|West Germany",
}


@cache
def country_names() -> dict[str, list[str]]:
    """The names of each country, by its code. The English one comes first."""
    names = {code: listed.split("|") for code, listed in _IN_THE_NEWS.items()}
    for locale in _LOCALES:
        for code, name in Locale.parse(locale).territories.items():
            if code.isalpha() and code not in _NO_COUNTRY:
                names.setdefault(code, []).append(name)
    return names
