"""Words that say nothing of a subject, in the languages that the newsroom reads."""

from aubebot.newsroom.words import plain_words

COMMON = frozenset(
    plain_words(
        """
        a about after again against all also am an and any are as at be because been before being
        between both but by can could did do does don during each for from get gets got had has
        have he her here him his how i if in into is it its just ll more most my new no not now of
        off on one only or other our out over re s said say says she should so some t than that the
        their them then there these they this those through to too under up us ve very vs was we
        were what when where which while who why will with without would you your

        à afin ai après au aussi aux avant avec c ce ces cet cette chez comme comment contre d dans
        de depuis des dès doit dont du elle elles en encore entre est et été être fait font il ils
        j je l la le les leur leurs lors lui mais même n ne ni nos notre nous nouveau nouvelle on
        ont ou où par pas pendant peut plus pour pourquoi près qu quand que quel quelle qui quoi sa
        sans se selon sera seront ses si soit son sont sous sur tous tout toute très un une va vers
        voici vont vos votre vous y

        aber als auch auf aus bei beim bis das dass dem den der des die durch ein eine einem einen
        einer er es für gegen hat haben ich im ins ist kann mehr mit nach neue nicht noch nur oder
        sein sich sie sind so soll über um und vom von vor war warum was wegen wenn werden wie wir
        wird zu zum zur

        al ante como con contra cuando del desde dice el ella esta este fue ha han hasta hay las lo
        los más muy nuevo nueva para pero por porque qué ser será sin sobre su sus tiene tras una

        ao aos após às até com da das diz do dos e é ela ele em foi já mais mas na não nas nos novo
        nova o os pela pelo são sem seu sua tem um uma vai

        aby ale bude by byl co i jak jako je jsou k ke má od po podle pro proti před při u už v ve
        z za ze že będzie czy dla jest już ma nie oraz przed przez się są w

        bo iz kako ki pa pred tudi

        в во для до за и из к как на не о об от по после с со у что это
        إلى أن بعد على عن في ما مع من
        """
    )
)
