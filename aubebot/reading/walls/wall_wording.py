"""What a paywall says, in French, English, German, Portuguese, Spanish, Italian, Czech and Polish.

One line a language, in that order. The patterns read lower-case text.
"""

import re


def _any_of(*patterns: str) -> str:
    return "(?:" + "|".join(patterns) + ")"


_GAP = r"[^.!?]{0,60}?"  # within one sentence

_THIS_ARTICLE = _any_of(
    r"cet article|ce contenu|cette enquête|la suite|l.article|^(?:article|contenu)",
    r"this (?:\w+ )?(?:article|story|content|post)|the (?:rest|full (?:article|story))",
    r"diese[rns]? (?:\S+ )?(?:artikel|inhalte?|beitrag|text)|der (?:ganze|vollständige) artikel",
    r"est[ea] (?:artigo|conteúdo|matéria|reportagem|notícia)|^(?:artigo|conteúdo|matéria)",
    r"est[ea] (?:artículo|contenido|noticia|nota)|^(?:artículo|contenido)",
    r"questo (?:articolo|contenuto)|l.articolo|^(?:articolo|contenuto)",
    r"tento (?:článek|obsah|text)|(?:zbytek|pokračování) (?:článku|textu)|celý článek|^článek",
    r"ten (?:artykuł|tekst|materiał)|ta treść|dalsza część|cały artykuł|^(?:artykuł|treść)",
)
_FOR_SUBSCRIBERS = _any_of(
    r"(?:réservée?s?|accessible (?:uniquement|seulement)) (?:aux|à nos) (?:abonné|membres)",
    r"(?:for|(?:exclusive(?:ly)?|only|reserved|available|restricted) to) (?:\w+ ){0,2}"
    r"(?:subscribers|members)|(?:subscribers?|members?)[- ](?:only|exclusive)",
    r"für (?:\S+ )?\S*(?:abonnent|mitglieder)|abonnent\S* vorbehalten|nur mit \S* ?\S*abo\b",
    r"(?:exclusiv[oa]|reservad[oa]|apenas|só|somente) (?:para|a|aos) "
    r"(?:os )?(?:assinante|subscritor)",
    r"(?:exclusiv[oa]|reservad[oa]|s[oó]lo) (?:para|a) (?:los |nuestros )?(?:suscriptor|socios)",
    r"(?:riservat[oa]|esclusiv[oa]|solo) (?:agli|ai nostri|per(?: gli)?) abbonat",
    r"pro (?:naše )?předplatitel|(?:jen|pouze) předplatitelům"
    r"|součástí (?:předplatného|(?:exkluzivního|prémiového|placeného) obsahu)|(?:je )?(?:u?zamčen"
    r"|zamknut)|(?:do|v) (?:placené|předplatitelské|prémiové) |(?:jen|pouze) pro (?:členy|platící)",
    r"dla (?:naszych )?(?:prenumerator|subskrybent|abonent)|(?:tylko|wyłącznie) w prenumeracie",
)
_READ_ON = _any_of(
    r"lire (?:la suite|(?:cet |l.)article|l.intégralité)|(?:poursuivre|continuer) (?:la|votre) "
    r"lecture|continue[rz] à lire|(?:accéder à|débloque[rz]) (?:la suite|(?:cet |l.)article)",
    r"(?:continue|keep) reading|read on\b|(?:read|unlock|view|access(?: to)?) (?:the rest|"
    r"(?:this|the) (?:(?:full|entire|whole|complete) (?:article|story|post))|this (?:article|story"
    r"|post|content))",
    r"weiter ?(?:zu ?)?lesen|lesen sie (?:\w+ )?weiter"
    r"|artikel (?:\w+ )?(?:zu lesen|frei\w*schalten)"
    r"|(?:ganzen|vollständigen|diesen) artikel (?:\w+ )?lesen",
    r"continu(?:ar|e) (?:a ler|lendo)|ler (?:o|a|est[ea]) (?:artigo|matéria|reportagem|resto)",
    r"(?:seguir|sigue|siga|continuar|continúa) leyendo"
    r"|leer (?:el|la|est[ea]) (?:artículo|not[ai])",
    r"continua(?:re)? (?:a leggere|la lettura)|leggere (?:tutto )?(?:l.|questo )articolo",
    r"číst dál|čtěte dál|pokračov\w+ (?:ve )?čtení|dočíst|dočtěte"
    r"|odemkn\w+ (?:si )?(?:\w+ )?článek",
    r"czyta[ćj] dalej|kontynuować czytanie|(?:prze)?czyta[ćj] (?:cały|ten) (?:artykuł|tekst)",
)
_PAY = _any_of(
    r"abonnez-vous|abonne-toi|s.abonner|vous abonner|je m.abonne|souscrivez|être abonné",
    r"subscribe\b|(?:a|your) (?:\w+ )?subscription|become a (?:\w+ )?(?:member|subscriber)"
    r"|be a (?:\w+ )?subscriber|upgrade to|start your (?:free )?trial",
    r"abonnieren|\w*abo\b|abonnement|abonnent werden|mit \S+ ?(?:\+|plus\b)",
    r"assine\b|assinar|assinatura|seja assinante|torne-se assinante|subscreva",
    r"suscr[ií]b[ea]|suscribirte|suscripción|hazte (?:suscriptor|socio|premium)",
    r"abbonati\b|abbonarti|abbonamento",
    r"předplať|předplatn[éý]|předplatit|s \S+ premium",
    r"prenumerat[ęay]\b|subskrypcj|subskrybuj|(?:wy)?kup dostęp",
)
_ALREADY_PAYING = _any_of(
    r"déjà abonné",
    r"already (?:an? (?:\w+ )?(?:subscriber|member)|subscribed|have a subscription)",
    r"(?:bereits|schon|ich bin) (?:ein )?\S*(?:abonnent|abo\b)|login für abonnenten",
    r"já (?:é|sou) assinante",
    r"ya (?:eres|es|soy) suscriptor|ya est[áo][sy]? suscrit",
    r"già (?:un )?abbona",
    r"(?:již|už) (?:jste|máte|mám) předplat|(?:jste|máte) (?:již |už )?předplat",
    r"(?:masz|mam) już (?:prenumerat|subskrypcj|dostęp)|jesteś już (?:prenumerator|subskrybent)",
)
_CUT_OFF = _any_of(
    r"il vous reste [\d.,]+ ?% (?:de (?:cet |l.)article )?à (?:lire|découvrir)",
    r"this is a preview of subscription content|subscribers with .{0,30}can (?:view|read) this"
    r"|you(?:.ve| have) (?:reached|used|read) (?:all )?(?:of )?(?:your|the) .{0,30}"
    r"(?:free (?:articles?|stories)|article limit)",
    r"sie haben .{0,40}(?:kostenlosen|freien) artikel .{0,30}(?:gelesen|erreicht|aufgebraucht)",
    r"(?:você )?atingiu o (?:seu )?limite de .{0,30}(?:artigos|matérias|notícias)",
    r"has? (?:alcanzado|llegado a|superado) ?(?:el|l|tu|su) límite de .{0,30}(?:artículos|not[ai])",
    r"hai (?:raggiunto il limite di|esaurito (?:gli|i tuoi)) .{0,30}articoli",
    r"zbývá vám (?:ještě )?(?:dočíst )?\d+ ?% článku",
    r"pozostało (?:jeszcze )?\d+ ?(?:%|proc\.) (?:artykułu|tekstu|treści)",
    # The usual notice in Dutch, Swedish, Slovak, Russian and Japanese.
    r"dit artikel is (?:\w+ ){1,3}abonnees|den här artikeln är (?:\w+ ){1,3}prenumeranter"
    r"|článok je (?:\w+ ){1,3}predplatiteľ|(?:материал|статья) доступ\w+ (?:\w+ ){0,2}подписчик"
    r"|(?:この記事|ここから先|続き)は.{0,12}(?:有料[会記]|会員限定)",
)

_LOG_IN = _any_of(
    r"connectez-vous|inscrivez-vous|créez (?:un|votre) compte",
    r"(?:log|sign) ?(?:in|up)\b|register\b|create (?:a|an|your) (?:free )?account",
    r"melden sie sich an|anmelden|registrieren|einloggen",
    r"faça (?:o )?login|cadastre-se|registe-se",
    r"inicia sesión|regístrate",
    r"accedi\b|registrati",
    r"přihlaste se|zaregistrujte se",
    r"zaloguj się|zarejestruj się",
)
_BADGE = rf"(?:{_FOR_SUBSCRIBERS}|para (?:suscriptor|assinante))"

# Only a line that has some of this is looked at further.
ANY_OF_IT = re.compile(rf"\b(?:lock)?(?:{_BADGE}|{_READ_ON}|{_CUT_OFF})")

# Each of these is enough by itself, where a wall can stand.
IS_RESERVED = re.compile(
    rf"(?:^|[.!?:] )\W{{0,9}}(?:\w+\W+){{0,3}}?{_THIS_ARTICLE}[^.!?]{{0,35}}?\b{_FOR_SUBSCRIBERS}"
)
IS_CUT_OFF = re.compile(rf"\b{_CUT_OFF}")
PAY_TO_READ_ON = re.compile(
    rf"\b(?:{_PAY}|{_LOG_IN}){_GAP}\b{_READ_ON}"
    rf"|\b{_READ_ON}{_GAP}(?:\? {_GAP})?\b(?:{_PAY}|{_LOG_IN})"
)

# These count together, or in the right place.
READ_ON = re.compile(rf"\b{_READ_ON}")
TO_READ_ON = re.compile(rf"\b(?:to|pour|um|zum|para|per|aby) {_READ_ON}")
PAY = re.compile(rf"\b{_PAY}")
FOR_SUBSCRIBERS = re.compile(rf"\b{_FOR_SUBSCRIBERS}")
ALREADY_PAYING = re.compile(rf"\b{_ALREADY_PAYING}")
# An icon font's name for the padlock can be stuck to its first word.
BADGE = re.compile(
    r"\W*(?:lock)?(?:(?:article|artikel|art[ií]\w+|conte\w+|nur|exklusiv|exclusive|only|jen|pouze"
    rf"|tylko) )*{_BADGE}\S*(?: only)?\W*"
)

# A wall speaks to its reader. A report about walls does not.
YOU = re.compile(
    r"\b(?:vous|votre|your?|please|want to|sie|ihre?|você|seu|sua|t[uú]s?|usted|quieres|tu[oa]|vuoi"
    r"|chcete|vá[ms]|chcesz|aby)\b"
)
# What subscribers also get, and what is said of articles that are free.
SOMETHING_ELSE = re.compile(
    r"newsletter|\bcomment(?:s|aire|ing)|kommentar|coment[aá]r|koment|podcast|youtube|channel"
    r"|\brss\b|\bgift|\boffert\b|\boffrir|verschenk|\bregal|without ads|ad-free|sans pub|werbefrei"
    r"|\bwas\b.{0,20} (?:published|sent)|\bnot (?:just|only)|\bnormally|\busually"
    r"|members of|stories like"
)
