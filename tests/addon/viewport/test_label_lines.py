from likewise.addon.viewport.label_lines import LabelLines


def test_only_a_label_that_would_cover_another_moves():
    lines = LabelLines(15)
    assert [lines.place(left, left + 50, 100) for left in (0, 60, 20, 30)] == [100, 100, 115, 85]


def test_a_crowd_of_labels_stays_near_its_place():
    lines = LabelLines(15)
    assert all(abs(lines.place(0, 50, 100) - 100) <= 30 for _ in range(20))
