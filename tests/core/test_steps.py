from likewise.core.steps import Progress, advance, part_of


def counting(count, waits_at=None):
    for step in range(count):
        yield Progress("Counting", step / count, is_waiting=step == waits_at)


def test_a_slice_takes_at_least_one_step_and_the_next_goes_on_from_there():
    job = counting(2)
    assert [advance(job, 0) for _ in range(3)] == [Progress("Counting", 0), Progress("Counting", 0.5), None]


def test_a_long_slice_ends_only_where_the_job_waits():
    job = part_of(counting(4, waits_at=2), 0.5, 1)
    assert advance(job, 60) == Progress("Counting", 0.75, is_waiting=True)
    assert advance(job, 60) is None
