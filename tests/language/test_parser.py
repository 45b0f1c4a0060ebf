from language.parser import parser


def test_tags_lemmatises_and_parses():
    subject, verb = parser()("Children played in the garden.")[:2]
    assert (subject.lemma_, subject.tag_, subject.dep_) == ("child", "NNS", "nsubj")
    assert subject.head == verb


def test_leaves_out_the_entity_recogniser():
    assert "ner" not in parser().pipe_names
