"""What a number counts, in French. A foreign noun that is not listed here gives no figure."""

import re

from aubebot.newsroom.common_words import COMMON
from aubebot.newsroom.words import placed_words, plain_words

# A French plural, then the plurals that mean only that in the other languages.
_TRANSLATIONS = """
    abonnés: subscribers followers abonnenten suscriptores assinantes abbonati předplatitelů
    adresses: addresses adressen
    appareils: devices geräte geräten dispositivos aparelhos dispositivi zařízení urządzeń
    applications: apps aplicaciones aplicativos aplikací
    arbres: trees bäume árboles árvores stromů drzew
    astronautes: astronauts astronauten astronautas
    attaques: attacks cyberattacks angriffe ataques útoků
    avions: aircraft planes flugzeuge aviones aviões letadel
    bateaux: boats ferries
    batteries: batteries batterien baterías
    bâtiments: buildings gebäude edificios budov
    bornes de recharge: chargers ladepunkte ladesäulen cargadores nabíječek
    bugs: bugs
    bus: buses busse autobuses ônibus autobusů autobusów
    caméras: cameras kameras cámaras câmeras kamer
    camions: trucks lorries lkw camiones caminhões
    capteurs: sensors sensoren sensores
    cas: cases fälle casos případů
    centres de données: datacenters datacentres rechenzentren
    clients: customers clients kunden clientes clienti zákazníků klientów
    cœurs: cores kerne núcleos jader
    commandes: preorders bestellungen pedidos
    comptes: accounts konten cuentas contas účtů kont
    consoles: consoles konsolen consolas
    développeurs: developers devs entwickler desarrolladores desenvolvedores vývojářů
    documents: documents dokumente documentos
    dons: donations
    drones: drones drohnen dronů dronów
    écoles: schools schulen escuelas escolas škol szkół
    élèves: pupils schüler alumnos alunos žáků
    e-mails: emails
    emplois: jobs roles layoffs arbeitsplätze stellen empleos empregos
    employés: employees staff mitarbeiter beschäftigte empleados funcionários zaměstnanců
    enfants: children kids kinder niños crianças dětí dzieci
    enregistrements: records datensätze registros záznamů
    entreprises: companies businesses firms unternehmen firmen empresas aziende firem
    éoliennes: windräder aerogeneradores
    espèces: species especies
    étoiles: stars sterne estrellas estrelas hvězd
    étudiants: students studenten estudiantes estudantes studentů
    exemplaires: copies exemplare
    extensions: extensions plugins
    failles: flaws vulnerabilities cves schwachstellen sicherheitslücken vulnerabilidades falhas
    fichiers: files dateien archivos arquivos souborů
    foyers: homes households haushalte haushalten hogares lares domácností
    fusées: rockets raketen cohetes foguetes
    galaxies: galaxies galaxien
    GPU: gpus
    habitants: residents inhabitants einwohner habitantes abitanti obyvatel mieszkańców
    hôpitaux: hospitals kliniken hospitales hospitais nemocnic
    images: images bilder imágenes imagens
    ingénieurs: engineers ingenieure ingenieros engenheiros
    installations: installs installations
    jeux: games spiele juegos jogos
    joueurs: players gamers spieler jugadores jogadores hráčů graczy
    lancements: launches starts lanzamientos
    langues: languages sprachen idiomas jazyků
    lignes: lines
    magasins: stores shops filialen tiendas lojas
    machines: machines maschinen máquinas
    membres: members mitglieder miembros membros
    messages: messages mensajes mensagens
    modèles: models modelle modelos
    morts: deaths tote muertos mortos
    mots de passe: passwords passwörter contraseñas senhas hesel
    navires: ships vessels schiffe barcos navios lodí
    ordinateurs: computers pcs laptops ordenadores computadores počítačů
    panneaux: panels paneles painéis panelů
    paquets: packages pakete
    paramètres: parameters parameter parametern parámetros parametrů
    passagers: passengers passagiere fahrgäste pasajeros passageiros cestujících
    patients: patients patienten pacientes pazienti pacientů pacjentów
    pays: countries nations länder ländern países paesi zemí krajów
    personnes: people menschen personen personas pessoas persone lidí osob
    photos: photos fotos
    planètes: planets exoplanets planeten
    pompes à chaleur: wärmepumpen
    puces: chips čipů
    qubits: qubits qubitů
    réacteurs: reactors reaktoren reactores reatores reaktorů
    requêtes: requests queries anfragen
    robots: robots roboter robôs robotů robotów
    robotaxis: robotaxis
    routeurs: routers router
    satellites: satellites satelliten satélites satelliti družic satelitů satelitów
    serveurs: servers server servidores serverů
    sites: sites websites
    stations: stations estaciones
    téléchargements: downloads descargas stažení
    téléphones: phones smartphones handys móviles celulares telefonů
    tokens: tokens
    trains: trains züge trenes trens vlaků
    trajets: rides trips journeys fahrten viajes viagens
    transactions: transactions transaktionen
    transistors: transistors transistoren transistores
    travailleurs: workers trabajadores trabalhadores
    turbines: turbines turbinen turbinas turbín
    unités: units einheiten unidades
    usines: factories fabriken fábricas
    utilisateurs: users nutzer nutzern usuarios utilizadores utenti uživatelů użytkowników
    véhicules: vehicles fahrzeuge vehículos veículos vozidel pojazdów
    véhicules électriques: evs elektroautos elektromobilů
    vélos: bikes bicycles fahrräder bicicletas
    ventes: sales ventas vendas
    victimes: victims opfer víctimas vítimas
    vidéos: videos
    villes: cities towns städte städten ciudades cidades měst miast
    visiteurs: visitors besucher visitantes
    voitures: cars autos coches carros aut samochodów
    vols: flights flüge vuelos voos
    vues: views
"""
_FRENCH = {
    word: line.partition(":")[0].strip()
    for line in _TRANSLATIONS.strip().splitlines()
    for word in plain_words(line.partition(":")[2])
}
# Two words that mean something other than the last alone.
_PAIRS = {
    ("data", "centers"): "centres de données",
    ("data", "centres"): "centres de données",
    ("heat", "pumps"): "pompes à chaleur",
    ("wind", "turbines"): "éoliennes",
    ("charging", "points"): "bornes de recharge",
    ("charging", "stations"): "bornes de recharge",
    ("use", "cases"): "cas d’usage",
    ("programming", "languages"): "langages",
    ("tv", "shows"): "séries",
}
_BEFORE_FRENCH_NOUN = frozenset(
    plain_words("nouveaux nouvelles autres premiers premières petits petites grands grandes futurs")
)
# A list of tips is no fact, and these French words are not what is counted.
_NOT_COUNTED = frozenset(
    plain_words(
        """astuces bonnes bons choses conseils erreurs étapes façons idées leçons manières
        meilleures meilleurs questions raisons moins contre après alors puis jamais désormais
        toujours parmi vs derniers dernières prochains prochaines plus points"""
    )
)
_RANKING = frozenset(plain_words("best top great free essential useful favorite favourite cool"))
_PHRASE = re.compile(r"[\s-]?[^\W\d_]+(?:[ \u00a0'’-][^\W\d_]+){0,4}")
_FRENCH_COMPLEMENT = re.compile(r"(?i)(points|mots|centres|bornes|pompes|lignes) (de|à) \w+")


def noun_at(text: str, start: int, language: str) -> tuple[str, int] | None:
    """The French plural for what is counted from `start` on, and where it ends."""
    if not (phrase := _PHRASE.match(text, start, start + 80)):
        return None
    found = _in_french(phrase[0]) if language == "fr" else _translated(phrase[0], language)
    return found and (found[0], start + found[1])


def _in_french(phrase: str) -> tuple[str, int] | None:
    for word in placed_words(phrase):
        if word.plain in _BEFORE_FRENCH_NOUN:
            continue
        if whole := _FRENCH_COMPLEMENT.match(phrase, word.start):
            return whole[0], whole.end()
        noun = re.match(r"\w+(-\w+)*", phrase[word.start :])
        assert noun
        is_plural = word.plain.endswith(("s", "x")) or noun[0].endswith("s") or noun[0].isupper()
        is_name = noun[0].istitle()
        if word.start and is_plural and not is_name and word.plain not in COMMON | _NOT_COUNTED:
            return noun[0], word.start + noun.end()
        return None
    return None


def _translated(phrase: str, language: str) -> tuple[str, int] | None:
    """English and German put adjectives first: "40m monthly active users"."""
    words = placed_words(phrase)
    if phrase.startswith("-") and (noun := _FRENCH.get(f"{words[0].plain}s")):
        return noun, words[0].end  # "a 1,000-qubit chip"
    if not words[0].start or phrase.startswith("-"):
        return None
    for place, word in enumerate(words[: 4 if language in ("en", "de") else 2]):
        pair = words[place - 1].plain if place else "", word.plain
        if noun := _PAIRS.get(pair) or _FRENCH.get(word.plain):
            return noun, word.end
        is_another_noun = language == "en" and word.plain.endswith("s") and word.plain != "us"
        is_adjective = word.plain in ("new", "more", "us", "neue", "nuevos", "novos", "novas")
        if is_another_noun or word.plain in _RANKING or (word.plain in COMMON and not is_adjective):
            return None
    return None
