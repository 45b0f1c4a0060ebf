"""Texts for the tests of padding and flags, all written for them."""

PROMPT = (
    "Some towns have closed their centres to private cars. Should your town do the same? "
    "Give reasons for your answer."
)
FIRST = (
    "In my town there is too much traffic in the morning. The buses are always late because the "
    "cars block the narrow streets."
)
SECOND = (
    "If the centre was closed to cars, more people would walk or go by bicycle. Shops are afraid "
    "to lose their customers, but I think they are wrong. Nobody likes to drink a coffee next to "
    "a noisy road."
)
THIRD = "For these reasons I hope that our mayor will try it for one summer."
ESSAY = f"{FIRST}\n\n{SECOND}\n\n{THIRD}"

BEGINNER = (
    "My name is Lin. I am 12 year old. I have one brother and one cat. I like play football with "
    "my frend. My school is big."
)
BADLY_SPELT = (
    "mi famly is veri big. i hav tree broder and wan sister. we liv in a smol hause neer de see. "
    "evri dey mi moder cuk fich and rais becos is chip. i laik mi famly veri mach."
)
FOOD = (
    "I like apples, bananas, oranges, rice, chicken, fish, pizza, pasta, chocolate, ice cream, "
    "cake, bread, cheese and milk. My mother cook every day for me and my sister."
)
TWO_LETTERS = (
    "Dear Sir,\n\nI would like to join the course in July.\n\nI look forward to hearing from you."
    "\n\nYours faithfully,\n\nAna Ruiz\n\nDear Sir,\n\nThe room that you gave me was very cold."
    "\n\nI look forward to hearing from you.\n\nYours faithfully,\n\nAna Ruiz"
)
PARALLEL = (
    "My mother is 40 years old. She is a teacher. My father is 45 years old. He is a driver. "
    "They are very, very, very kind!!!!"
)

FOREIGN = {
    "Spanish": "En mi ciudad hay demasiados coches y los autobuses siempre llegan tarde.",
    "Dutch": "In mijn stad is er te veel verkeer en de bussen zijn altijd te laat.",
    "Afrikaans": "In my dorp is daar te veel verkeer en die busse is altyd laat.",
    "German": "In meiner Stadt gibt es zu viele Autos, und die Busse kommen immer zu spät.",
    "Welsh": "Mae gormod o geir yn fy nhref ac mae'r bysiau bob amser yn hwyr yn y bore.",
    "Swahili": "Katika mji wangu kuna magari mengi sana na mabasi huchelewa kila siku asubuhi.",
    "Russian": "В моём городе слишком много машин, и автобусы всегда опаздывают.",
    "Arabic": "في مدينتي سيارات كثيرة جدا والحافلات تتأخر دائما في الصباح.",
    "Chinese": "我的城市里汽车太多了，公共汽车早上总是迟到。",
}
RARE_WORDS = (
    "ubiquitous ephemeral paradigm quintessential juxtaposition meticulous serendipity eloquent "
    "pragmatic resilient ambiguous benevolent scrutiny tenacious lucid verbose"
)
COMMON_WORDS = (
    "house water good people school time money family work the friend big city learn of "
    "important day life happy book country"
)

# Eight essays can be made of each topic, by leaving out one sentence.
TRAFFIC = (
    "Cars fill the streets of our town every morning.",
    "The traffic makes the air dirty and the centre noisy.",
    "Buses would be faster on empty roads.",
    "Many drivers spend an hour looking for parking.",
    "Children could ride a bicycle to school safely.",
    "Some shops fear that customers will drive elsewhere.",
    "The council should make tickets cheaper.",
    "Walking is healthy and costs nothing.",
)
BAKING = (
    "My grandmother taught me how to bake a cake.",
    "First you mix butter and sugar in a bowl.",
    "Then you add three eggs and some flour.",
    "The oven must be hot before you begin.",
    "I love the smell of vanilla in the kitchen.",
    "Chocolate cream tastes delicious on top.",
    "We eat it with lemon tea after dinner.",
    "Her recipe is a secret of our family.",
)


def essays_on(topic):
    return [" ".join(topic[:n] + topic[n + 1 :]) for n in range(len(topic))]
