"""Generated essays whose quality is known, and a short way to parse one text."""

import random

from essays.engine.analysis import analyse_whole

STRONG = [
    "Although the journey was exhausting, we finally reached the village before sunset.",
    "The museum, which opened last year, has attracted thousands of visitors.",
    "I would be grateful if you could send me further information about the course.",
    "However, many students believe that homework should be optional.",
    "Public transport reduces pollution and makes cities more pleasant.",
    "My grandmother taught me that patience is more valuable than talent.",
    "If the weather improves, the festival will take place in the park.",
    "Learning a language requires regular practice and considerable courage.",
    "The teacher explained the problem so clearly that everyone understood it.",
    "In conclusion, the advantages of travelling outweigh the disadvantages.",
]
WEAK = [
    "i goed to the shop becuase is good.",
    "He have many freinds in scool.",
    "My town are very beatiful , i like.",
    "We is happy for go to home.",
    "She dont like the peoples.",
    "Yesterday i eat a apples.",
    "Is very importent the sport.",
    "They was play futbol all days.",
    "I am agree with you opinion.",
    "The informations is not much good.",
]
SENTENCES_PER_ESSAY = 6


def parse(text):
    return analyse_whole([text])[0]


def marked_essays(count, seed):
    """Analyses and marks. The mark is the number of strong sentences, out of six."""
    draw = random.Random(seed)
    marks = [index % (SENTENCES_PER_ESSAY + 1) for index in range(count)]
    texts = []
    for mark in marks:
        sentences = draw.sample(STRONG, mark) + draw.sample(WEAK, SENTENCES_PER_ESSAY - mark)
        draw.shuffle(sentences)
        texts.append(" ".join(sentences))
    return analyse_whole(texts), marks
