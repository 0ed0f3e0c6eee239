import vecbattle


def test_wild_battles_are_showdowns(format_id, needs_node):
    report = vecbattle.verify(format_id, 2, seed=1, teams="wild", judge=2)
    assert report, str(report)
