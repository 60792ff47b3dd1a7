"""English."""

from earmark.languages.language import Language, words

ENGLISH = Language(
    "en",
    "English",
    always_capital=words("i i'm i'll i've i'd"),
    list_joiners=(", ", " and "),
    opener="i think that",
    titles=words("Mr Mrs Ms Dr Drs Prof Jr St Mt vs Pres Univ Rev Gen Gov Sen Rep Lt Col Sgt Capt Hon Messrs Ph.D cf"),
    abbreviations=words(
        """al approx art assn ave blvd bros ch co corp dept ed eds eq est etc ext fig figs ft inc lb lbs ltd max min no
        nos oz p para pp rd sec sect sq tel vol vols jan feb mar apr jun jul aug sep sept oct nov dec"""
    ),
    determiners=words("a an the my your our their its his every each another"),
    prepositions=words(
        """of to in on at for with from by about into onto over under between through during without within against
        among across after before towards toward upon than via per as"""
    ),
    conjunctions=words("and or but nor so because if although though while whereas unless until whether since"),
    pronouns=words(
        """i you he she it we they me him her us them this that these those there i'm i've i'll i'd you're you've
        you'll you'd he's he'd he'll she's she'd she'll it's it'll we're we've we'll we'd they're they've they'll they'd
        that's there's let's myself yourself himself herself itself ourselves themselves"""
    ),
    auxiliaries=words(
        """am is are was were be been being have has had do does did will would shall should can could may might must
        not isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't won't wouldn't shouldn't can't cannot
        couldn't"""
    ),
    question_words=words("what which who whom whose when where why how what's who's where's how's"),
    light_words=words(
        """all any some both either neither such other own same more most much many very too also just only even still
        then now here up down out off again no yes yeah yep okay ok oh well right really quite like actually maybe
        gonna wanna got get kind sort thing things something anything"""
    ),
    fillers=words("uh um er erm ah eh mm hmm mhm mm-hmm uh-huh"),
)
