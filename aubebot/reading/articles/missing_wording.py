"""What a page says when it stands in for an article. The patterns read folded text."""

import re

# Folding parts a kana from its voicing mark, which a dot stands for here.
_PAGE = (
    r"\b(?:pages?|article|story|post|content|file|url|contenu|seite|artikel\w*|inhalt|beitrag"
    r"|pagina|arti(?:go|culo|colo)|conte(?:udo|nido|nuto)|stran[ki]\w*|clanek|stron[ay]|artykul"
    r"|sidan|siden|sivua?|oldal|sayfa|страниц\w|статья|сторінк\w)\b|ヘ.ーシ.|記事|页面|頁面"
)
_GONE = (
    r"not found|(?:not|n.t)(?: be| seem to)? (?:found|find|exist|available)|no longer (?:av|ex)"
    r"|(?:been|was) (?:removed|deleted|withdrawn)|unavailable|expired"
    r"|introuvable|non trouve|n.existe (?:pas|plus)|(?:pas|plus) disponible|indisponible"
    r"|ete (?:supprime|retire|depublie)"
    r"|nicht (?:mehr )?(?:gefunden|verfugbar|vorhanden)|existiert (?:leider )?nicht|geloscht"
    r"|na?o (?:\w+ ){0,2}(?:encontra|existe|disponi)|non (?:\w+ ){0,2}(?:trovat|esiste|disponib)"
    r"|nenalezen|nebyla? nalezen|neexistuje|nie istnieje|nie (?:\w+ )?znalezion|niet gevonden"
    r"|bestaat niet|inte hittas|finns inte|ikke funn?[de]|ei loy[dt]|nem talalhato|bulunamadi"
    r"|не (?:наиден|знаиден|существует)|見つかりません|存在しません|削除され|不存在|未找到"
)
# Within one sentence, in either order.
NOT_FOUND = re.compile(
    rf"(?:{_PAGE})[^.!?]{{0,50}}(?:{_GONE})|(?:{_GONE})[^.!?]{{0,15}}(?:{_PAGE})"
    r"|^\W*(?:not|nothing) found\W*$"
)
# A report can say that something was removed, but not that "this page" was.
ITSELF = re.compile(
    r"\b(?:sorry|you|this|requested|desole|vous|cette page|cet article|ce contenu|leider"
    r"|diese[rs]?|gewunschte|buscas?|procura|omlouvame|pozadovana)\b"
)
OUT_OF_ORDER = re.compile(
    r"\W*(?:(?:site |website )?(?:under|down for|en) maintenance|maintenance|wartungsarbeiten"
    r"|something went wrong|(?:an |une )?(?:error|erreur|fehler)(?: occurred| est survenue)?)\W*"
)
MOVING_ON = re.compile(
    r"^\W*(?:page )?(?:redirect|weiterleitung|moved)"
    r"|\byou(?: will|.ll| are|.re)(?: \w+){0,3} (?:redirected|forwarded|taken to|leaving)"
    r"|(?:sending|redirecting|taking) you\b|\b(?:page|article|story|document) has (?:been )?moved"
    r"|\bvous (?:\w+ ){1,3}redirig|\bsie werden .{0,40}(?:weiter|um)geleitet"
    r"|\bsera (?:redirigid|redirecionad)|\b(?:verrai|sarai) reindirizzat|\bbudete .{0,30}presmerov"
    r"|\bzostaniesz .{0,30}przekierowan|自動的に.{0,20}移動"
)
