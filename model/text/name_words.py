"""Words that mark a name where capitals alone do not show it. All are in lower case."""

# Common words that belong to a name which they stand beside: "Lake Chad", "Zambezi River".
NAME_PARTS = frozenset(
    """act basin bay cape city county district east empire fort gulf island islands king lake lord
    mount mountains new north northern ocean park pope prince province queen republic river saint
    sea sir south southern university valley war west""".split()  # noqa: SIM905
)
# These do so only as its first word: "Hurricane Katrina", "Third Reich".
NAME_HEADS = frozenset(
    """democratic far first holy hurricane middle operation project second
    third""".split()  # noqa: SIM905
)
# These do so only as its last word: "Boston College", but "Chinese college students".
NAME_ENDINGS = frozenset(
    """academy canal canyon cathedral church college congress court desert dynasty harbor harbour
    institute museum party peninsula plateau reformation renaissance revolution strait
    treaty""".split()  # noqa: SIM905
)
# The word after a given name is a surname, however common it is otherwise: "Robert Frost". Names
# that are as often words or places, such as Mark and Virginia, are left out.
GIVEN_NAMES = frozenset(
    """abraham adam adrienne alan albert alexander alfred alice allen amy andrew angela ann anna
    anne anthony arthur barbara benjamin bernard betty bruce carl carol catherine charles charlotte
    christina christopher daniel david donald doris dorothy edith edmund edward eleanor elizabeth
    ellen emily emma eric ernest eugene ezra frances francis frederick gary geoffrey george gerald
    gertrude graham hannah harold harriet harry helen henry herbert howard hugh ian isaac jacob
    james jane janet jennifer jeremy joan john jonathan joseph judith julia karen karl kate
    katherine kenneth laura leonard lewis linda lucy malcolm margaret maria marianne martha martin
    mary matthew michael nancy nathaniel nicholas oliver oscar patricia patrick paul peter philip
    rachel ralph raymond rebecca richard robert roger ronald ruth samuel sarah simon stanley stephen
    steven susan sylvia ted theodore thomas timothy tom toni wallace walt walter
    william""".split()  # noqa: SIM905
)
# These open a name only before a word that English lacks: "Mark Twain", "Le Corbusier".
NAME_OPENERS = frozenset(
    """al bill bob booth da de dean del di don du earl el faith frank grace grant guy hope iris
    ivy jack jean joy june la las le lee les los mark max miles pat pearl ray rob rose ruby san
    santa sterling van victor violet virginia von will""".split()  # noqa: SIM905
)
# A Roman numeral after one of these is no initial: "Elizabeth I".
MONARCHS = frozenset(
    """alexander catherine charles constantine darius edward elizabeth ferdinand francis frederick
    george gregory henry isabella james justinian leo leopold louis mary maximilian napoleon
    nicholas otto peter philip pius richard wilhelm william""".split()  # noqa: SIM905
)
# Common words that are surnames in the possessive: "Young's modulus", "Bell's palsy".
EPONYMS = frozenset(
    """bell black brown cook down fisher gray green hill little mill pick pope
    smith still swift taylor white wood young""".split()  # noqa: SIM905
)
