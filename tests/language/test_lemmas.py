from language.lemmas import lemmas


def test_forms_join_by_stem_or_by_beginning_and_meaning():
    meanings = {"schlafen": "to sleep", "hunde": "dogs", "schläft": "sleeps", "hund": "hound"}
    assert lemmas(meanings, "de") == [["schläft", "schlafen"], ["hund", "hunde"]]


def test_look_alikes_and_synonyms_stay_apart():
    meanings = {"schlaf": "sleep", "schlag": "blow", "auto": "car", "wagen": "car"}
    assert len(lemmas(meanings, "de")) == 4


def test_a_form_can_link_two_others():
    meanings = {"gehe": "walk", "geht": "goes", "gehen": "goes"}
    assert lemmas(meanings, "de") == [["gehe", "geht", "gehen"]]
