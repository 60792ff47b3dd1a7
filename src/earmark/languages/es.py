"""Spanish."""

from earmark.languages.language import Language, words

SPANISH = Language(
    "es",
    "Spanish",
    question_lead="¿",
    decimal_sign=",",
    list_joiners=(", ", " y "),
    noun_first=True,
    opener="yo creo que",
    summary_heading="Resumen",
    titles=words("Srta Dña Ud Uds Vd Vds Lic Ing Arq Avda Sto Sta Excmo Excma Gral"),
    abbreviations=words("aprox art cap cía dpto ej etc núm pág págs tel vol ene feb abr ago sept oct nov dic"),
    determiners=words(
        """el la los las un una unos unas mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra este
        esta estos estas ese esa esos esas aquel aquella aquellos aquellas cada"""
    ),
    prepositions=words("a al ante con contra de del desde durante en entre hacia hasta para por según sin sobre tras"),
    conjunctions=words("y e o u ni pero sino que si porque aunque mientras pues como cuando donde"),
    pronouns=words(
        """yo tú vos él ella usted nosotros nosotras vosotros ellos ellas ustedes me te se nos os le les lo mí ti esto
        eso aquello quien cual"""
    ),
    auxiliaries=words(
        """es son soy eres somos era eran fue fueron ser sido será sería sea está están estoy estamos estaba estar he
        has ha hemos han había habían hay haber tiene tienen tengo tenemos va van voy vamos puede pueden debe no"""
    ),
    question_words=words("qué quién quiénes cuál cuáles cuándo dónde adónde cómo cuánto cuánta cuántos cuántas"),
    light_words=words(
        """más menos muy mucho mucha muchos muchas todo toda todos todas otro otra otros otras mismo misma ya todavía
        también solo sólo entonces aquí ahí allí así bien bueno sí ahora después tan vale algo cosa"""
    ),
    fillers=words("eh ehm em ah mm mmm hmm"),
)
