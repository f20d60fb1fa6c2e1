"""What the simulated user does, and what must then be true. Each tour starts in a new Blender."""

from .buildings import flats, hotel, rooms, windows
from .following import live
from .installing import reinstall
from .lots import gardens, park, street
from .one_room import corrections, designs, first_minute
from .redoing import redo
from .style import library, restyle

TOURS = {
    tour.__name__: tour
    for tour in (
        *(first_minute, designs, corrections, live),
        *(hotel, redo, windows, rooms, flats),
        *(park, street, gardens),
        *(library, restyle, reinstall),
    )
}
