"""Portuguese, European and Brazilian."""

from earmark.languages.language import Language, words

PORTUGUESE = Language(
    "pt",
    "Portuguese",
    decimal_sign=",",
    list_joiners=(", ", " e "),
    noun_first=True,
    summary_heading="Resumo",
    opener="eu acho que",
    titles=words("Dra Profa Sr Sra Srs Sras Exa Exmo Exma séc Av Eng Enga Arq Dep"),
    abbreviations=words("aprox art arts cap cia etc ex fl fls lda ltda n núm pág págs tel vol fev abr mai ago dez"),
    determiners=words(
        """o a os as um uma uns umas meu minha meus minhas teu tua seu sua seus suas nosso nossa nossos nossas vosso
        vossa este esta estes estas esse essa esses essas aquele aquela aqueles aquelas cada"""
    ),
    prepositions=words(
        """de em por para pra com sem sob sobre entre até desde contra após perante do da dos das no na nos nas ao aos
        à às pelo pela pelos pelas num numa dum duma deste desta destes destas neste nesta desse dessa nesse nessa
        daquele daquela naquele naquela"""
    ),
    conjunctions=words("e ou mas nem que se porque pois embora enquanto porém contudo portanto"),
    pronouns=words(
        "eu tu ele ela nós vós eles elas você vocês me te lhe lhes vos mim isto isso aquilo disso dele dela"
    ),
    auxiliaries=words(
        """é são sou somos era eram foi foram ser sido será seria seja está estão estou estamos estava estar tem têm
        tenho temos tinha ter há havia vai vão vou vamos pode podem deve devem não"""
    ),
    question_words=words("quem qual quais quando onde aonde como quanto quanta quantos quantas porquê quê"),
    light_words=words(
        """mais menos muito muita muitos muitas todo toda todos todas tudo outro outra outros outras mesmo mesma já
        ainda também só apenas então aqui aí ali lá assim bem sim agora depois tão né tá coisa"""
    ),
    fillers=words("ah eh éh ahn hã hum hmm uhum"),
)
