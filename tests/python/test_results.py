import pickle

import numpy as np
import pandas as pd
import pytest
from machine import DRIFT, FAULTY, SENSORS, SPIKE, make_log, make_matrix
from pandas.testing import assert_frame_equal

import astray

FRAMES = ["outliers", "rows", "events", "faults", "rules", "causes", "columns", "health", "period"]


def test_outliers_events_and_faults(log):
    result = astray.scan(log)
    assert list(result.outliers.index) == FAULTY
    spike = result.outliers.loc[SPIKE]
    assert spike[["time", "level", "cause", "value"]].tolist() == [
        log["time"][SPIKE],
        "both",
        "temp",
        160,
    ]
    assert spike["expected"] == pytest.approx(log["flow"][SPIKE], abs=1.5)
    assert_frame_equal(result.rows.query("outlier").drop(columns="outlier"), result.outliers)
    drift = result.events.loc[2]
    assert [drift["start"], drift["end"]] == log["time"][[DRIFT[0], DRIFT[-1]]].tolist()
    assert result.faults.loc[drift["fault"], "columns"] == drift["columns"] == ["flow"]


def test_rules_health_and_modes():
    log = make_log(rows=8000, faults=False)
    log.loc[(log["shift"] == "late") & (log["power"] > 59), "flow"] -= 6
    log["level"] = np.where(log.index < 5000, np.random.default_rng(2).normal(size=8000), 0.25)
    result = astray.scan(log)
    assert "shift" in {condition["column"] for condition in result.rules["conditions"][0]}
    assert result.health.loc[0, ["column", "kind", "first_row"]].tolist() == [
        "level",
        "stuck",
        5001,
    ]
    rows = astray.scan(log, by="shift").rows
    assert all(shift in mode for shift, mode in zip(log["shift"], rows["mode"], strict=True))


def test_frames_have_their_columns_when_nothing_is_found(log):
    clean, faulty = astray.scan(make_log(faults=False)), astray.scan(log)
    assert clean.outliers.empty
    for name in FRAMES:
        assert list(getattr(clean, name)) == list(getattr(faulty, name))
    assert "<table" not in clean._repr_html_()


def test_every_frame_can_be_saved_as_parquet(tmp_path):
    log = make_log(rows=8000, faults=False)
    log.loc[(log["shift"] == "late") & (log["power"] > 59), "flow"] -= 6
    log.loc[7000:, "speed"] = np.nan
    result, clean = astray.scan(log), astray.scan(make_matrix(faults=False))
    frames = [getattr(each, name) for each in (result, clean) for name in FRAMES]
    for frame in [*frames, result.explain(event=1).columns]:
        frame.to_parquet(tmp_path / "frame.parquet")
        saved = pd.read_parquet(tmp_path / "frame.parquet")
        assert (list(saved), list(saved.index)) == (list(frame), list(frame.index))

    conditions = {each["column"]: each for each in result.rules["conditions"][0]}
    assert conditions["shift"]["label"] in ("early", "late")
    assert conditions["shift"]["value"] is None
    assert result.explain(1).columns.loc["shift", "label"] == log["shift"][0]


def test_the_frames_agree_with_the_json(log):
    log.loc[2500:, "speed"] = -999
    result = astray.scan(log)
    for name in ("events", "faults", "causes", "health"):
        frame, listed = getattr(result, name), pd.DataFrame(result.to_dict()[name])
        listed = listed.astype(dict.fromkeys({"start", "end"} & set(listed), "datetime64[us]"))
        shared = frame.columns.intersection(listed.columns).difference(["sequence"])  # has times
        listed = listed.astype(frame[shared].select_dtypes(float).dtypes.to_dict())
        frame = frame.astype(dict.fromkeys({"first_suspect", "partner"} & set(shared), str))
        assert len(frame) > 0
        assert_frame_equal(frame[shared].reset_index(drop=True), listed[shared], check_dtype=False)


@pytest.mark.parametrize("name", ["Line 1 | temp", "'quoted", "a;=b", "007", "NA", "two\nlines"])
def test_any_name_comes_back_whole(log, name):
    result = astray.scan(log.rename(columns={"flow": name}))
    assert result.events.loc[2, "columns"] == [name]
    assert [name] in result.faults["columns"].tolist()


def test_the_period_is_that_of_the_rows_analysed(log):
    period = astray.scan(log, from_=101, to=log["time"][2499]).period
    assert period.loc[0].tolist() == [101, 2500, log["time"][100], log["time"][2499]]


def test_a_result_lists_the_frames_that_it_has(log):
    assert set(FRAMES) <= set(dir(astray.scan(log)))
    assert not hasattr(astray.columns(log), "events")


def test_a_time_index_is_not_confused_with_the_time_column(log):
    outliers = astray.scan(log.set_index("time")).outliers
    assert outliers.sort_values("time").index.equals(pd.DatetimeIndex(log["time"][FAULTY]))


def test_explain(log):
    result = astray.scan(log)
    for explanation in (
        result.explain(SPIKE + 1),
        result.explain(at=log["time"][SPIKE]),
        result.explain(event=1),
    ):
        assert explanation.columns.index[0] == "temp"
        assert "temp reads 160" in repr(explanation)
    with pytest.raises(TypeError, match="one of"):
        result.explain()


def test_text_from_the_table_stays_text(log):
    name = "=<img src=x onerror=alert(1)> é"
    result = astray.scan(log.rename(columns={"flow": name}), name="<b>line</b>")
    page = result._repr_html_()
    assert "<img" not in page
    assert "<b>" not in page
    assert page.count("&lt;img") > 1
    assert result.events.loc[2, "columns"] == [name]


def test_the_report(log, tmp_path):
    log.to_csv(tmp_path / "log.csv", index=False)
    result = astray.scan(tmp_path / "log.csv")
    result.report(tmp_path / "log.html")
    assert "21 outlier rows" in (tmp_path / "log.html").read_text()
    with pytest.raises(astray.OptionError, match="input"):
        result.report(tmp_path / "log.csv")
    with pytest.raises(OSError, match="No such"):
        result.report(tmp_path / "nowhere" / "log.html")


def test_a_warning_points_at_the_callers_line(log, tmp_path):
    (tmp_path / "log.csv").write_text(log.to_csv(index=False) + "1,2,3,4,5,6,7,8,9,10\n")
    with pytest.warns(astray.AstrayWarning, match="3002") as caught:
        astray.scan(tmp_path / "log.csv")
    assert caught[0].filename == __file__


def test_cut_points():
    assert astray.cut_points([1, 2, 3, 4, 5, 6, 7, 100], gaps="classic").tolist() == [53.5]
    assert astray.cut_points(1.7e9 + np.r_[1:8, 100], gaps="classic").tolist() == [1.7e9 + 53.5]
    assert astray.cut_points(np.r_[1:51, 1000]).tolist() == [525]
    (cut,) = astray.cut_points(make_log()["temp"])
    assert 70 < cut < 160
    assert astray.cut_points(make_log()["power"]).size == 0
    with pytest.raises(astray.InputError, match="one column"):
        astray.cut_points(make_matrix())


def test_a_loaded_model_can_be_forced_over_another_file(tmp_path):
    astray.fit(make_matrix()).save(tmp_path / "model.json")
    model, other = astray.load(tmp_path / "model.json"), tmp_path / "notes.txt"
    other.write_text("notes")
    with pytest.raises(ValueError, match="force"):
        model.save(other)
    model.save(other, force=True)
    assert other.read_text() == model.to_json()


def test_a_model_is_the_same_after_any_journey(log, tmp_path):
    model = astray.fit(make_log(seed=2, faults=False))
    model.save(tmp_path / "model.json")
    expected = model.score(log).rows
    assert expected["outlier"][FAULTY].all()
    for copy in (astray.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert_frame_equal(
            copy.score(log[log.columns[::-1]]).rows, expected, check_categorical=False
        )
        assert (copy.columns, copy.limit, repr(copy)) == (model.columns, model.limit, repr(model))


def test_verdicts_only(log):
    model = astray.fit(log)
    quick = model.score(log, verdicts_only=True)
    assert_frame_equal(quick.rows, model.score(log).rows)
    assert f"Outliers: {len(quick.outliers)} of 3,000 rows" in quick._repr_html_()
    with pytest.raises(astray.OptionError, match="`verdicts_only`"):
        len(quick.events)


def test_a_bare_array_takes_the_models_names(log):
    named, bare = astray.fit(log[SENSORS]), astray.fit(make_matrix())
    assert named.score(make_matrix()).rows["cause"][SPIKE] == "temp"
    assert bare.score(make_matrix()).rows["cause"][SPIKE] == 0


def test_model_errors(log, tmp_path):
    with pytest.raises(astray.InputError, match="flow"):
        astray.fit(log).score(log.drop(columns="flow"))
    with pytest.raises(astray.InputError):
        astray.Model.from_json("{}")
    with pytest.raises(FileNotFoundError):
        astray.load(tmp_path / "model.json")
    with pytest.raises(TypeError, match="data frames"):
        pickle.dumps(astray.scan(log))


@pytest.mark.filterwarnings("ignore::astray.AstrayWarning")
def test_alarms_carry_over_through_a_state_file(tmp_path):
    rng = np.random.default_rng(1)
    log = pd.DataFrame(rng.normal(size=(2400, 1)) + rng.normal(0, 0.1, (2400, 3)), columns=[*"abc"])
    log.loc[2100:2250, "b"] += 2
    model, state = astray.fit(log[:2000], sequence=True), tmp_path / "line.state"
    first, second = (model.score(log[row : row + 200], state=state).alarms for row in (2000, 2200))
    assert first[["change", "kind", "column"]].to_numpy().tolist() == [["raise", "outlier", "b"]]
    assert second["change"].tolist() == ["clear"]
