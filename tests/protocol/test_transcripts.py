import pytest

from tests.protocol.record import TRANSCRIPTS, input_of, recorded, showdowns_transcript, transcript, viewer_of
from vecbattle.compat.verify.comparable import comparable
from vecbattle.dex.formats import format_ids
from vecbattle.protocol.seeds import current_seed
from vecbattle.protocol.simulator import Simulator


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_each_line_gets_showdowns_answer(path):
    simulator = Simulator(viewer=viewer_of(path))
    answers = [(simulator.write(line), current_seed(simulator.battle.rng)) for line in input_of(path)]
    assert transcript(input_of(path), answers) == recorded(path)


def test_the_transcripts_are_showdowns(oracle):
    for path in TRANSCRIPTS:
        assert showdowns_transcript(oracle, path) == recorded(path)


@pytest.mark.parametrize("format_id", format_ids())
def test_every_format_opens_as_on_showdown(oracle, format_id):
    simulator = Simulator()
    opening = [
        f'>start {{"formatid":"{format_id}","seed":[1,2,3,4]}}',
        '>player p1 {"seed":1}',
        '>player p2 {"seed":2}',
    ]
    ours = [message for line in opening for message in simulator.write(line)]
    theirs = [message for reply in oracle.write(simulator.match.input_log) for message in reply.messages]
    assert comparable(ours) == comparable(theirs)
