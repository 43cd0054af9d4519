import csv

import numpy as np
import pytest
from scipy import stats

from sumcomp.errors import SumcompError
from sumcomp.evaluation.bootstrap import Estimate, estimate, paired_test
from sumcomp.evaluation.reporting import write_table


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(0).beta(5, 2, 300)
    theirs = stats.bootstrap([values], np.mean, method="percentile", rng=1).confidence_interval
    assert estimate(values, resamples=4000) == pytest.approx((values.mean(), *theirs), abs=0.002)


def test_a_pooled_score_is_resampled_as_counts():
    found = estimate([[1, 1], [0, 99]] * 20, lambda means: means[0] / means[1])
    assert found.low < found.value == pytest.approx(0.01)
    assert found.high < 0.03


@pytest.mark.parametrize("gain", [0.0, 0.005, 0.03])
def test_the_paired_test_agrees_with_the_paired_t_test(gain):
    generator = np.random.default_rng(2)
    baseline = generator.uniform(size=400)
    system = baseline + generator.normal(gain, 0.1, 400)
    difference, p_value = paired_test(system, baseline, resamples=4000)
    assert difference.value == pytest.approx((system - baseline).mean())
    assert p_value == pytest.approx(stats.ttest_rel(system, baseline).pvalue, abs=0.03)


def test_a_system_does_not_differ_from_itself():
    assert paired_test([0.1, 0.9], [0.1, 0.9]) == ((0, 0, 0), 1)
    with pytest.raises(SumcompError, match="same items"):
        paired_test([0.1, 0.9], [0.1])


def test_tables_keep_text_as_text(tmp_path):
    rows = [{"System": "=a|<b>", "F1": Estimate(0.5, 0.25, 0.75)}, {"System": "mine", "N": -3}]
    write_table(tmp_path, "t", rows, digits=2)
    lines = [" ".join(line.split()) for line in (tmp_path / "t.md").read_text().splitlines()]
    assert lines[2:] == [r"| \=a\|\<b\> | 0.50 (0.25 to 0.75) | |", "| mine | | -3 |"]
    assert list(csv.reader((tmp_path / "t.csv").read_text().splitlines())) == [
        ["System", "F1", "F1 low", "F1 high", "N"],
        ["'=a|<b>", "0.5", "0.25", "0.75", ""],
        ["mine", "", "", "", "-3"],
    ]
