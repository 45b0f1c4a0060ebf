"""The load benchmark reads the game's real page, whose rounds take few queries."""

from random import Random

from asgiref.sync import async_to_sync, sync_to_async

from benchmarks.load_players import Guesser, PagePlayer
from comprehension import play
from comprehension.models import Hit
from tests.helpers import signed_in


class InProcess(PagePlayer):
    async def fetch(self, path, body="", **headers):
        return await sync_to_async(self.reply)(path, body, headers)

    def reply(self, path, body, headers):
        if not body:
            return self.client.get(path, follow=True).text
        kind = headers.pop("Content_Type")
        with self.most_queries(32):
            return self.client.post(path, body, content_type=kind, headers=headers).text


def test_a_simulated_learner_finishes_a_sentence(learner, sentence, django_assert_max_num_queries):
    play.start_hit(learner, sentence)
    player = InProcess(0, {}, f"/courses/{learner.course.slug}/")
    player.client, player.most_queries = signed_in(learner.user), django_assert_max_num_queries
    guesser, random = Guesser({}, ["tree", "water", "night"], right=0), Random(0)

    async def finish():
        await player.start()
        while player.boxes:
            await player.submit(guesser.guesses(player.boxes, random))

    async_to_sync(finish)()

    assert Hit.objects.get().finished_at
