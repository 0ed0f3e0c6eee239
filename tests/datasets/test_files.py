"""Folders of logs, the files that they become, and reading those back."""

import json
import random
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from tests.datasets.playing import all_rows, differences, own_logs, played, write_logs
from vecbattle import datasets
from vecbattle.cli import main
from vecbattle.datasets import Dataset, Doubt, converting

SAVED = Path(__file__).with_name("saved")


@pytest.fixture(scope="module")
def logs():
    return list(own_logs(played("gen9randombattle", 12)))


@pytest.fixture(scope="module")
def folder(logs, tmp_path_factory):
    root = tmp_path_factory.mktemp("dataset")
    datasets.convert(write_logs(root / "logs", logs), root / "data", workers=1)
    return root / "data"


def keys(batches):
    """One for each decision."""
    return [
        (id, seen.tobytes()) for each in batches for id, seen in zip(each["battle"], each["observation"], strict=True)
    ]


def test_an_interrupted_run_resumes_and_several_processes_give_the_same_rows(logs, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(converting, "SHARE", 3)
    source, convert_file = write_logs(tmp_path / "logs", logs), converting._convert_file

    def interrupted(file, *others):
        if file.name == "5":
            raise KeyboardInterrupt
        return convert_file(file, *others)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(converting, "_convert_file", interrupted)
        datasets.convert(source, tmp_path / "data", workers=1)
    summary = datasets.convert(source.rename(tmp_path / "moved"), tmp_path / "data", workers=2)
    assert (summary.battles, summary.already_there) == (6, 6)
    assert sorted(keys([all_rows(tmp_path / "data")])) == sorted(keys([all_rows(folder)]))
    with pytest.raises(ValueError, match="was made with observation='vector'"):
        datasets.convert(tmp_path / "moved", tmp_path / "data", observation="ids")


def test_bad_files_are_listed_with_their_causes(logs, tmp_path):
    log = logs[0]
    causes = {
        "": "there is no battle in the file",
        "{]": "a replay in JSON is one object",
        f"{log}\n{logs[1]}": "holds 2 battles",
        log.replace("Random Battle", "Hackmons Cup"): "is not supported",
        log.replace("|gen|9", "|gen|8"): "|gen|8",
        log.replace("|tier|", "|title|"): "no |tier| line",
        log.replace("|100/100", "|many", 1): "'many' is not a Pokémon's health",
        log.replace("|switch|p2a", "|c|p2a", 1): "both teams' leads",
        log + "\n|turn|5" * 20_000: "over the limit",
        '>start {"formatid":"gen9randombattle"}\n>player p1 {}': "line 2 of the input log: it leaves out p1's team",
    }
    source = write_logs(tmp_path, [*causes, log])
    (source / "photo.png").write_bytes(bytes(range(256)))
    result = CliRunner().invoke(main, ["dataset", str(source), "-o", str(source / "data")])
    assert result.exit_code == 0 and "1 battles added" in result.output and "11 skipped" in result.output
    listed = dict(line.split(": ", 1) for line in (source / "data/skipped.txt").read_text("utf-8").splitlines())
    for number, cause in enumerate(causes.values()):
        assert cause in listed[str(source / f"{number}.log")]


def test_damaged_logs_give_only_legal_actions(logs, tmp_path):
    chance, lines = random.Random(0), [line for log in logs for line in log.split("\n")[12:-1]]
    damaged = [
        "\n".join(
            chance.choice(lines) if number > 12 and chance.random() < 0.1 else line
            for number, line in enumerate(log.split("\n"))
        )
        for log in logs * 5
    ]
    assert datasets.convert(write_logs(tmp_path / "logs", damaged), tmp_path / "data").battles > 20
    rows = all_rows(tmp_path / "data")
    named = rows["action"] >= 0
    assert rows["action_mask"][named, rows["action"][named]].all() and named[rows["flags"] == 0].all()


def test_batches_are_shuffled_and_split_by_battle(folder):
    dataset, rows = Dataset(folder, validation=0.3), all_rows(folder)
    train, validation = (list(dataset.batches(32, split, buffer=100)) for split in ("train", "validation"))
    assert {len(batch["action"]) for batch in train[:-1]} == {32} and len(set(train[0]["battle"])) > 3
    assert not {id for id, _ in keys(train)} & {id for id, _ in keys(validation)} and validation
    unflagged = {name: values[rows["flags"] == 0] for name, values in rows.items()}
    assert sorted(keys(train + validation)) == sorted(keys([unflagged]))
    assert keys(dataset.batches(32, buffer=100)) == keys(train) != keys(dataset.batches(32, seed=1, buffer=100))
    assert len(keys(dataset.batches(split="all", allow=Doubt.ANY))) == len(dataset) > len(unflagged["flags"])
    winners = dataset.batches(where=lambda batch: batch["result"] > 0)
    assert {result for batch in winners for result in batch["result"]} == {1}


def test_self_play_is_recorded_once_and_formats_are_kept_apart(tmp_path):
    command = ["dataset", "-o", str(tmp_path), "--battles", "3", "--p2", "max_base_power"]
    assert "3 battles added" in CliRunner().invoke(main, command).output
    assert datasets.self_play(tmp_path, battles=4, p2="max_base_power").already_there == 3
    datasets.self_play(tmp_path, "gen9randomdoublesbattle", 1)
    with pytest.raises(ValueError, match="holds gen9randombattle, gen9randomdoublesbattle"):
        Dataset(tmp_path)
    batch = next(Dataset(tmp_path, "gen9randomdoublesbattle").batches(4, "all"))
    assert (batch["action"].shape, batch["action_mask"].shape, batch["observation"].shape) == (
        (4, 2),
        (4, 2, 107),
        (4, 816),
    )


def test_a_version_1_dataset_opens_and_its_battle_gives_the_same_rows(tmp_path):
    saved = Dataset(SAVED / "v1")
    assert (saved.format, saved.layout.name, saved.layout.version) == ("gen9vgc2025regi", "doubles-ids", 1)
    datasets.convert(SAVED / "battle.txt", tmp_path, observation="ids", events=True)
    assert differences(all_rows(SAVED / "v1"), all_rows(tmp_path)) == []


def test_a_later_version_or_a_damaged_file_is_refused(tmp_path):
    (part,) = Path(shutil.copytree(SAVED / "v1", tmp_path / "copy")).glob("*/*.parquet")
    table = pq.read_table(part)
    header = json.loads(table.schema.metadata[b"vecbattle"])
    pq.write_table(table.replace_schema_metadata({"vecbattle": json.dumps(header | {"version": 2})}), part)
    with pytest.raises(ValueError, match="version 2, which needs a later vecbattle"):
        Dataset(tmp_path / "copy")
    part.write_bytes(part.read_bytes()[:-100])
    with pytest.raises(ValueError, match="is damaged"):
        Dataset(tmp_path / "copy")
