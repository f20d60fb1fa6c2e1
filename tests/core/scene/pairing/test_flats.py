"""Flats, balconies and counterparts, from floor plans alone."""

import numpy as np
import pytest
import shapely

from likewise.core.geometry.transforms import rotation
from likewise.core.scene.floor import Floor, Opening
from likewise.core.scene.pairing.connections import Connections
from likewise.core.scene.pairing.flats import flats_of
from likewise.core.scene.pairing.likeness import BALCONY, IS_BALCONY, profiles_of, ways_to_understand
from likewise.core.scene.pairing.matching import ExampleFlat, counterparts


def floors_of(rooms, doors, windows=(), matrix=None):
    """Rooms by their bounds. Each has the openings that lie in a wall beside it."""
    matrix = np.eye(2) if matrix is None else matrix

    def near(area, openings):
        found = [np.array(ends, float) for ends in openings if area.dwithin(shapely.Point(np.mean(ends, 0)), 0.15)]
        return tuple(Opening(ends @ matrix) for ends in found)

    areas = {name: shapely.box(*bounds) for name, bounds in rooms.items()}
    return [
        Floor(
            name, shapely.transform(area, lambda xy: xy @ matrix), doors=near(area, doors), windows=near(area, windows)
        )
        for name, area in areas.items()
    ]


def flat(bedrooms=(4.0,), living=6.0, matrix=None):
    """A hall with a bath and a cupboard to its south, the other rooms to its north, and a balcony beyond them."""
    rooms = {"bath": (0, 0, 2.2, 2), "cupboard": (2.4, 1.2, 3.4, 2), "living": (0, 3.6, living, 8)}
    rooms["balcony"] = (0, 8.2, 4, 10)
    doors = [((0.5, 2.1), (1.3, 2.1)), ((2.5, 2.1), (3.2, 2.1)), ((-0.1, 2.4), (-0.1, 3.2))]
    doors += [((1, 3.5), (1.9, 3.5)), ((0.3, 8.1), (1.2, 8.1))]
    windows, x = [((1.5, 8.1), (3.5, 8.1))], living + 0.2
    for number, width in enumerate(bedrooms):
        rooms[f"bedroom {number}"] = (x, 3.6, x + width, 7.6)
        doors.append(((x + 0.2, 3.5), (x + 1.1, 3.5)))
        windows.append(((x + 1, 7.7), (x + 2.4, 7.7)))
        x += width + 0.2
    return floors_of(rooms | {"hall": (0, 2.2, x, 3.4)}, doors, windows, matrix)


def profiles(floors):
    connections = Connections(floors)
    (rows,) = flats_of(connections)
    return profiles_of(connections, rows)


def matched(target, example, with_bed=()):
    names = [floor.name for floor in example]
    gives, has_bed = ~np.isin(names, ["hall", "cupboard"]), np.isin(names, with_bed)
    found = counterparts(profiles(target), [ExampleFlat(ways_to_understand(profiles(example), gives, has_bed), gives)])
    return {
        floor.name: names[each.row] if each.is_like and each.rival is None else None
        for floor, each in zip(target, found, strict=True)
    }


@pytest.mark.parametrize("seed", range(6))
def test_each_room_finds_its_kind_however_the_flat_is_sized_turned_and_listed(seed):
    rng = np.random.default_rng(seed)
    matrix = rotation(rng.uniform(0, 7)) @ np.diag([rng.choice([-1, 1]), 1])
    target = flat(rng.uniform(2.8, 4.2, rng.integers(1, 4)), rng.uniform(5, 9), matrix)
    found = matched([target[row] for row in rng.permutation(len(target))], flat())
    assert {name: like.split()[0] for name, like in found.items()} == {name: name.split()[0] for name in found}


def test_the_larger_bedroom_takes_after_the_larger():
    found = matched(flat((3.9, 4.6)), flat((4.0, 2.9)))
    assert (found["bedroom 0"], found["bedroom 1"]) == ("bedroom 1", "bedroom 0")


def test_a_room_of_a_kind_that_the_example_lacks_is_like_none():
    assert matched(flat(), [floor for floor in flat() if floor.name != "balcony"])["balcony"] is None


def test_a_bed_in_the_main_room_of_the_example_does_not_go_to_a_living_room():
    example = flat((5.0,), living=4.2)
    assert matched(flat(), example, ["bedroom 0"])["living"] == "living"
    assert matched(example, example, ["bedroom 0"]) == {floor.name: floor.name for floor in example}


def test_a_balcony_is_told_from_the_room_that_looks_onto_it():
    floors = flat()
    is_balcony = profiles(floors)[:, IS_BALCONY] > BALCONY / 2
    assert [floor.name for floor, found in zip(floors, is_balcony, strict=True) if found] == ["balcony"]


def test_a_hotels_corridor_is_in_no_flat():
    rooms, doors = {"corridor": (0, 0, 48, 2)}, []
    for x in range(0, 48, 4):
        rooms |= {f"room {x}": (x, 2.2, x + 3.8, 6), f"bath {x}": (x, 6.2, x + 2, 8)}
        doors += [((x + 1, y), (x + 1.8, y)) for y in (2.1, 6.1)]
    assert sorted(map(len, flats_of(Connections(floors_of(rooms, doors))))) == [1, *[2] * 12]


def test_rooms_that_are_open_to_each_other_are_one_flat_although_each_has_a_door():
    rooms = {"living": (0, 0, 5, 4), "kitchen": (5, 0, 8, 4), "bedroom": (0, 4.2, 4, 8), "bath": (5.2, 4.2, 8, 6)}
    doors = [((1, 4.1), (1.8, 4.1)), ((6, 4.1), (6.8, 4.1))]
    assert flats_of(Connections(floors_of(rooms, doors))) == [[0, 1, 2, 3]]


def test_a_kitchen_with_a_hatch_and_a_window_is_no_balcony():
    rooms = {"hall": (0, 0, 8.2, 1.4), "living": (0, 1.6, 5, 6), "kitchen": (5.2, 1.6, 8.2, 6)}
    doors = [((-0.1, 0.3), (-0.1, 1.1)), ((1, 1.5), (1.8, 1.5)), ((6, 1.5), (6.8, 1.5))]
    windows = [((1, 6.1), (3, 6.1)), ((6, 6.1), (7.4, 6.1)), ((5.1, 3), (5.1, 4))]
    assert (profiles(floors_of(rooms, doors, windows))[:, IS_BALCONY] < BALCONY / 2).all()
