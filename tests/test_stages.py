import weighup
from weighup import stages
from weighup.questions.base import Exchange


def test_a_cache_with_room_for_everyones_latest_stage_replays_nobody(monkeypatch):
    people = [weighup.Interview("thrombosis", "measure", seed=seed)._core.stage for seed in range(10)]
    cache, given = stages.Stages(13 * stages.size_of(people[0])), [[] for _ in people]
    steps, after = [], type(people[0]).after
    monkeypatch.setattr(type(people[0]), "after", lambda *both: steps.append(1) or after(*both))
    monkeypatch.setattr(stages, "SHARED_STEPS", 0)  # these people share none
    question = people[0].question
    for _ in range(6):
        steps.clear()
        for first, exchanges in zip(people, given, strict=True):
            cache.after(first, exchanges)
            exchanges.append(Exchange(question, "a"))
            cache.after(first, exchanges)
        people.reverse()  # nobody keeps their place in the queue
        given.reverse()
    assert len(steps) == len(people)


def test_what_has_gone_unused_longest_is_forgotten_first():
    recent = stages.RecentStages(memory=100)
    for key in [*range(10), 5, 5]:
        recent.keep(key, f"stage {key}", size=10)
    recent.find(0)
    recent.keep(10, "stage 10", size=10)
    assert [key for key in range(11) if not recent.find(key)] == [1]
