"""Closed word classes, in lower case. Elided forms appear without their apostrophe."""


def _sets(**lists: str) -> dict[str, frozenset[str]]:
    return {language: frozenset(words.split()) for language, words in lists.items()}


# Third person only: these point back to something in the text.
PRONOUNS = _sets(
    en="he him his himself she her hers herself it its itself they them their theirs themselves",
    it="egli ella esso essa essi esse lui lei loro costui costei suo sua suoi sue",
    de="er ihn ihm sie ihr ihnen es seine seinen seinem seiner seines ihre ihren ihrem ihrer ihres",
    es="él ella ello ellos ellas su sus suyo suya le les",
    fr="il ils elle elles lui eux leur leurs son sa ses",
)
PERSONAL = frozenset(("he", "him", "his", "she", "her", "egli", "lui", "lei", "él"))  # never things
SUBJECTS = _sets(
    en="i you u he she it we they there",
    it="io tu egli ella lui lei noi voi loro",
    de="ich du er sie es wir man",
    es="yo tú él ella nosotros nosotras vosotros ellos ellas usted ustedes",
    fr="je j tu il elle on nous vous ils elles",
)
DETERMINERS = _sets(
    en="""a an the this these those my your our his her its their each every some any no many much
    several few another other such both all most""",
    it="""il lo la i gli le l un uno una questo questa questi queste quest quel quello quella quei
    quegli quelle quell mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri
    nostre vostro vostra vostri vostre ogni alcuni alcune qualche molti molte tutti tutte""",
    de="""der die das den dem des ein eine einen einem einer eines dieser diese dieses diesen diesem
    mein meine meinen meinem meiner dein deine unser unsere unseren unserem unserer euer eure sein
    seine seinen seinem seiner ihre ihren ihrem ihrer jeder jede jedes jeden jedem kein keine
    keinen keinem keiner viele vielen einige einigen manche alle allen""",
    es="""el la los las un una unos unas este esta estos estas ese esa esos esas aquel aquella
    aquellos aquellas mi mis tu tus su sus nuestro nuestra nuestros nuestras cada algunos algunas
    algún alguna muchos muchas todos todas""",
    fr="""le la les l un une des ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre
    vos leur leurs chaque quelques plusieurs certains certaines tous toutes aucun aucune""",
)
PREPOSITIONS = _sets(
    en="""about above across after against along amid among around at before behind below beneath
    beside besides between beyond by despite down during except for from in inside into like near of
    off on onto out outside over per since through throughout to toward towards under unlike until
    up upon via with within without""",
    it="""di d a ad da in con su per tra fra del dello della dei degli delle dell al allo alla ai
    agli alle all dal dallo dalla dai dagli dalle dall nel nello nella nei negli nelle nell sul
    sullo sulla sui sugli sulle sull col coi senza sopra sotto verso contro dopo durante presso
    secondo attraverso entro fino oltre dentro""",
    de="""ab an am ans auf aus außer bei beim bis durch für gegen hinter in im ins mit nach neben
    ohne seit statt trotz über um unter von vom vor während wegen zu zum zur zwischen""",
    es="""a al ante bajo con contra de del desde durante en entre hacia hasta mediante para por
    según sin sobre tras""",
    fr="""à au aux avec avant après chez contre dans de d du depuis dès en entre jusqu jusque malgré
    par parmi pendant pour sans selon sous sur vers""",
)
# Words that can open a new main clause.
CONNECTIVES = _sets(
    en="""and but so or yet because then also however therefore moreover furthermore finally
    meanwhile instead otherwise thus plus firstly secondly thirdly lastly sometimes""",
    it="e ed ma però perché poi quindi dunque inoltre infatti tuttavia invece allora perciò oppure",
    de="und aber denn oder sondern weil dann deshalb daher außerdem jedoch doch trotzdem danach",
    es="y e pero porque entonces luego además también sino después así",
    fr="et mais car donc puis ensuite alors cependant pourtant ainsi enfin parce",
)
AUXILIARIES = _sets(
    en="""am is are was were be been being has have had having do does did can could may might must
    shall should will would cannot isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't
    didn't can't couldn't won't wouldn't shouldn't mustn't ain't isnt arent wasnt werent hasnt
    havent dont doesnt didnt cant couldnt wont wouldnt shouldnt""",
    it="""è sono sei siamo siete era erano ero fu furono sarà saranno sarebbe sia siano fosse essere
    stato stata stati ha hanno ho hai abbiamo avete aveva avevano avevo ebbe avrà avrebbe abbia
    avere aver può possono poteva deve devono doveva viene vengono venne vennero sta stava""",
    de="""ist sind bin bist seid war waren wäre sei gewesen hat haben habe hast hatte hatten hätte
    wird werden wurde wurden würde würden worden kann können konnte konnten könnte muss müssen
    musste mussten soll sollen sollte sollten will wollen wollte wollten darf dürfen gibt gab""",
    es="""es son soy eres somos era eran fue fueron será serán sería sea ser sido está están estoy
    estamos estaba estaban estar ha han he has hemos había habían hay hubo habrá haber puede pueden
    podía podría debe deben tiene tienen tenía""",
    fr="""est sont suis es sommes êtes était étaient étais fut sera seront serait soit être été a
    ont ai as avons avez avait avaient aura aurait avoir eu peut peuvent pouvait doit doivent faut
    va vont fait""",
)
_OTHERS = _sets(
    en="""me us mine yours ours myself yourself ourselves yourselves one ones that which who whom
    whose what when where why how whether if unless although though while whereas as than nor not
    n't either neither none nothing something anything everything someone anyone everyone somebody
    anybody everybody nobody others more less least very too quite rather just only even still
    already again ever never always often usually now here once almost perhaps maybe really actually
    yes oh ok okay well else etc own same enough away back together whatever whenever wherever
    whoever hence indeed nevertheless im ive youre theyre thats theres whats lets s t d m re ve ll
    ca wo first second third next last two three four five six seven eight nine ten lot lots alot
    mr mrs ms dr e.g i.e""",
    it="""che chi cui quale quali quando dove come se mentre o né non mi ti si ci vi ne li me te sé
    c m s ciò più meno molto molta poco tanto troppo tutto tutta altro altra altri altre stesso
    stessa proprio propria anche ancora già mai sempre solo soltanto ora qui qua lì là così pure
    quasi forse sì no niente nulla nessuno qualcosa qualcuno quanto cioè poiché benché prima due tre
    tale tali circa ben bene""",
    de="""mich mir dich dir uns euch sich dass daß ob wenn als wie wo was wer wen wem warum welche
    welcher welches nicht nichts nie nur auch noch schon sehr so da dort hier jetzt nun immer oft
    wieder mehr viel etwa etwas alles andere anderen anderer selbst ja nein also damit dabei dazu
    dafür davon darauf darum daran obwohl sowie zwar sogar ganz fast meist meistens manchmal zwei
    drei dies dessen deren denen einmal erst eher besonders""",
    es="""que qué quien quién quienes cual cuál cuales cuando cuándo donde dónde como cómo si sí o u
    ni no me te se nos os lo mí ti esto eso aquello más menos muy mucho mucha poco tan tanto todo
    toda otro otra otros otras mismo misma ya aún aun nunca siempre solo sólo ahora aquí allí casi
    nada nadie algo alguien aunque mientras pues antes dos tres uno tal bien cuyo cuya embargo""",
    fr="""que qu qui quoi dont où quand comme comment pourquoi si ou ni ne n pas plus moins me m te
    t se s y moi toi soi c ça cela ceci celui celle ceux celles très trop peu beaucoup tout toute
    autre autres même mêmes aussi encore déjà jamais toujours souvent ici là oui non rien lorsque
    lorsqu puisque quel quelle quels quelles lequel laquelle deux trois bien assez tant lors afin
    environ notamment également""",
)
_CLASSES = (PRONOUNS, SUBJECTS, DETERMINERS, PREPOSITIONS, CONNECTIVES, AUXILIARIES, _OTHERS)
FUNCTION_WORDS = {
    language: frozenset().union(*(words[language] for words in _CLASSES)) for language in PRONOUNS
}
NO_WORDS: frozenset[str] = frozenset()
