"""Texts that many tests share."""

BEES = (
    "Our school keeps bees. The bees live in two hives on the roof. "
    "Each hive gives ten jars of honey. We sell the jars at the spring fair."
)

BRIDGE = [
    "The old bridge over the river was closed in March after inspectors found cracks in it.",
    "The cracks ran through two of the stone piers that carry the road.",
    "Engineers at first hoped to repair the piers by filling them with concrete.",
    "That plan was dropped when divers saw that the foundations had also been washed away.",
    "The council therefore voted in June to build a new bridge beside the old one.",
    "The new bridge will cost twelve million pounds and take two years to finish.",
    "Until it opens, a ferry will carry people across the river every half hour.",
    "The ferry is free for pedestrians, but it has no room for cars.",
    "Drivers must instead use the motorway crossing, nine miles to the north.",
    "Many of them say that the detour adds an hour to their working day.",
]

UNRELATED = [
    "Saturn has rings.",
    "Copper conducts heat.",
    "Tax forms are due in April.",
    "The violin has four strings.",
    "Lisbon is built on seven hills.",
    "A marathon takes months of training.",
    "Penicillin was discovered by accident.",
    "Chess clocks were invented in England.",
    "Glaciers carve deep valleys.",
    "The printer on the third floor is broken.",
    "Camels store fat in their humps.",
    "Most banks close on Sundays.",
    "Rice grows in flooded fields.",
    "My uncle drives a taxi.",
    "Thunder follows lightning.",
    "The senate meets on Tuesdays.",
    "Wool shrinks in hot water.",
    "Submarines navigate by sonar.",
    "Prime numbers have two divisors.",
    "Opera began in Florence.",
]
