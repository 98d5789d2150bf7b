import pandas as pd
import pyarrow as pa
import pytest
from machine import DRIFT, FAULTY, SPIKE, make_log
from pyspark.errors import PythonException

import astray
import astray.spark
from astray._java_zones import SHORT_IDS, standard_zone


def distribute(spark, table):
    """One partition, in which the clock shows the table's times."""
    zoned = table.assign(time=table["time"].dt.tz_localize("Europe/Berlin"))
    return spark.createDataFrame(pa.table(zoned.reset_index(drop=True))).coalesce(1)


def test_a_partition_is_scored_as_one_table(spark, log):
    frame = distribute(spark, log)
    model, expected = astray.spark.fit(frame), astray.fit(log).score(log).rows
    scored = astray.spark.score(model, frame).toArrow().to_pandas()
    assert scored["temp"].tolist() == log["temp"].tolist()
    assert scored["astray_score"].tolist() == expected["score"].tolist()
    assert scored["astray_outlier"].tolist() == expected["outlier"].tolist()
    assert scored["astray_cause"][SPIKE] == "temp"


def test_each_partition_starts_afresh(spark, log):
    model = astray.fit(log)
    frame = distribute(spark, log).repartitionByRange(3, "time").sortWithinPartitions("time")
    frame = frame.selectExpr("*", "spark_partition_id() as part").where("part != 1")
    parts = astray.spark.score(model, frame).toArrow().to_pandas().groupby("part")
    assert len(parts) == 2
    for _, rows in parts:
        alone = model.score(rows[log.columns]).rows
        assert rows["astray_score"].tolist() == alone["score"].tolist()


def test_rows_that_options_leave_out_get_nulls(spark, log):
    start = log["time"][1000]
    scored = astray.spark.score(astray.fit(log), distribute(spark, log), from_=start).toArrow()
    assert scored["astray_outlier"].is_null().to_pylist() == (log["time"] < start).tolist()


def test_options_may_leave_a_partition_no_row(spark, log):
    start = log["time"][2500]
    frame = distribute(spark, log).repartitionByRange(3, "time").sortWithinPartitions("time")
    scored = astray.spark.score(astray.fit(log), frame, from_=start).toArrow()
    assert scored["astray_outlier"].null_count == 2500


def test_a_model_from_a_sample(spark):
    log = make_log(rows=20_000)
    model = astray.spark.fit(distribute(spark, log), rows=4000)
    rows = int(repr(model).partition("baseline of ")[2].split()[0].replace(",", ""))
    assert 3000 < rows < 5000
    assert model.score(log).rows["outlier"][FAULTY].all()


def test_each_machine_of_a_fleet_is_its_own_measure(spark):
    logs = {"A": make_log(), "B": make_log(seed=2, faults=False).eval("temp = temp + 110")}
    fleet = pd.concat(log.assign(press=name) for name, log in logs.items()).sample(frac=1)
    scanned = astray.spark.scan_fleet(distribute(spark, fleet), "press").toArrow().to_pandas()
    for name, rows in scanned.groupby("press"):
        assert rows["astray_score"].tolist() == astray.scan(logs[name]).rows["score"].tolist()
    causes = scanned[scanned["astray_outlier"]].value_counts(["press", "astray_cause"])
    assert causes.to_dict() == {("A", "flow"): len(DRIFT), ("A", "temp"): 1}


def test_names_with_dots_and_backticks(spark, log):
    names = ["PLC1.time", "a`b", "PLC1.cushion", ".flow", "Power", "power", "c0"]
    frame = distribute(spark, log).toDF(*names)
    scored = astray.spark.score(astray.spark.fit(frame), frame)
    scanned = astray.spark.scan_fleet(frame.selectExpr("*", "1 as `line.id`"), "line.id")
    for judged in (scored, scanned):
        assert judged.columns[: len(names)] == names
        assert judged.select("astray_cause").collect()[SPIKE][0] == "PLC1.cushion"


@pytest.fixture
def set_zone(spark):
    before = spark.conf.get("spark.sql.session.timeZone")
    yield lambda zone: spark.conf.set("spark.sql.session.timeZone", zone)
    spark.conf.set("spark.sql.session.timeZone", before)


@pytest.mark.parametrize(("zone", "hours"), [("Z", 0), ("UTC+8", 8), ("GMT+08:00", 8), ("PST", -7)])
def test_times_are_those_of_the_sessions_zone(spark, log, set_zone, zone, hours):
    frame = distribute(spark, log)
    start = log["time"][1000] + pd.Timedelta(hours=hours - 2)
    set_zone(zone)
    scored = astray.spark.score(astray.spark.fit(frame), frame, from_=start)
    scanned = astray.spark.scan_fleet(frame.selectExpr("*", "1 as press"), "press", from_=start)
    for judged in (scored, scanned):
        assert judged.where("astray_outlier is null").count() == 1000


def test_each_name_for_a_zone_means_what_it_does_to_spark(spark):
    offsets = ["UT-3", "+5", "-0330", "+5:30", "GMT-08:00:00", "+053000", "UTC", "Etc/GMT+8"]
    zones = [*SHORT_IDS, *offsets]
    shown = spark.range(1).selectExpr(
        *(f"string(from_utc_timestamp(timestamp'2026-07-01 12:00', '{zone}'))" for zone in zones)
    )
    noon = pd.Timestamp("2026-07-01 12:00", tz="UTC")
    expected = [str(noon.tz_convert(standard_zone(zone)).tz_localize(None)) for zone in zones]
    assert list(shown.first()) == expected


def test_mistakes_are_found_on_the_driver(spark, log):
    model, frame = astray.fit(log), distribute(spark, log)
    with pytest.raises(astray.InputError, match="flow"):
        astray.spark.score(model, frame.drop("flow"))
    with pytest.raises(astray.InputError, match="verdicts already"):
        astray.spark.score(model, astray.spark.score(model, frame))
    with pytest.raises(TypeError, match="did you mean 'alpha'"):
        astray.spark.score(model, frame, alpah=0.1)
    with pytest.raises(astray.OptionError, match="`time`"):
        astray.spark.scan_fleet(frame.drop("time"), "shift")
    with pytest.raises(astray.OptionError, match="no column is named 'press'"):
        astray.spark.scan_fleet(frame, "press")


def test_a_machine_that_cannot_be_scanned_is_named(spark, log):
    fleet = distribute(spark, log.assign(running=(log["shift"] == "early") * 1))
    assert astray.spark.scan_fleet(fleet, "shift", where="running==1").count() == len(log)
    fleet = distribute(
        spark, log[["time", "shift"]].assign(x=log["temp"].where(log["shift"] != "late"))
    )
    with pytest.raises(PythonException, match="InputError: shift late: "):
        astray.spark.scan_fleet(fleet, "shift").collect()
