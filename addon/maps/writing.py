"""Gathers the new paint of one object, and then writes all of it."""

import bpy

from ...core.maps.contours import Labels, find_chords
from ...core.maps.floor_faces import FloorFaces
from ...core.maps.resolution import MOST_FACES, grid_for, is_too_coarse
from ...core.maps.sheet import Sheet
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ..blender.journal import Journal
from ..blender.maps import FACE_MATERIALS, RELIEF, SUBDIVIDED, Map, maps_on
from ..blender.paint_records import digest, migrate_images, read_paint_record, write_paint_record
from .baking import Bake, Rebake
from .cutting import Cutter, resists_cutting
from .look import ExampleLook, Look
from .lots import Lots
from .mesh_paint import Values, converted, read_sheet, shaped_mesh
from .overpainting import Overpainter, fitted_name
from .reading import ExamplePaint
from .relief import Shaper


class Repaint:
    """One object that holds the paint of some targets, or did before they moved.

    Nothing in the file changes before `commit`.
    """

    def __init__(self, example: Room, paint: ExamplePaint, holder: SceneObject, rooms: list[Room], lots: Lots) -> None:
        self.obj, self._holder, self._example_paint, self._lots = holder.original, holder, paint, lots
        self._is_example = holder in example.paint_objects
        spared = example.floor.polygon if self._is_example else None
        self.sheet = read_sheet(shaped_mesh(self.obj, bpy.context.evaluated_depsgraph_get()), holder.matrix)
        self.faces_of = {room: FloorFaces(self.sheet, room.floor, room.owns_its_paint, spared) for room in rooms}
        self.notes: dict[Room, list[str]] = {room: [] for room in rooms}
        self.bake: Bake | None = None
        self.look: ExampleLook | None = None
        self._record, self._grounds = read_paint_record(self.obj), lots.grounds_on(holder)
        self._painter = Overpainter(self.obj, self._record, paint.materials, self._grounds, self.notes)
        self._maps = maps_on(self.obj)
        self._cutter: Cutter | None = None
        self._rebake: Rebake | None = None
        self._strokes: dict[Map, dict[Room, Values]] = {}
        if example.terrain in example.paint_objects and not any(room.terrain for room in rooms):
            self._note(f"'{example.owner.name}' has no paint, so that of '{example.paint_objects[0].name}' was used.")
        for room, floor_faces in self.faces_of.items():
            if self.obj.modifiers and len(room.paint_objects) == 1 and not floor_faces.is_covered:
                self.notes[room].append("Modifiers repeat part of this floor, and its paint. Apply them to paint all.")

    @property
    def images(self) -> dict[str, bpy.types.Image]:
        """After `commit`: those that were baked, by the names of their maps."""
        baked = self.bake.strokes if self.bake else ()
        return {paint_map.name: self._record.images[paint_map.name].image for paint_map in baked}

    def destination(self, wanted: Map) -> Map | None:
        """How a map is stored here: as on the example or, on a mesh that others share, as it already is."""
        wanted = wanted._replace(kind="ATTRIBUTE", name=fitted_name(wanted.name)) if wanted.kind == "IMAGE" else wanted
        namesakes = [paint_map for paint_map in self._maps if paint_map.name == wanted.name]
        if wanted.kind != "MATERIALS" and not namesakes and wanted.name in self.obj.data.attributes:
            self._note(f"'{wanted.name}' was left out: '{self.obj.name}' uses that name for something else.")
            return None
        is_shared = not all(room.owns_its_paint for room in self.faces_of)
        return namesakes[0] if is_shared and namesakes and wanted not in namesakes else wanted

    def keep_own_material(self) -> None:
        """Of materials by face, the example's main one then arrives only if the floor has none."""
        self._painter.optional_material = self._example_paint.main_material

    def find_hand_paint(self, destinations: list[Map]) -> None:
        """Call it before `refine`, which blurs the difference between the artist's paint and Likewise's."""
        self._painter.find_hand_paint(self.sheet, self.faces_of, [each for each in destinations if each != RELIEF])

    def refine(self, allowed: bool, detail: float) -> Steps[None]:
        """Subdivide the floors that are too coarse for paint on faces as wide as `detail`, if that is safe."""
        floors = list(self.faces_of.values())
        coarse = [room for room, floor_faces in self.faces_of.items() if is_too_coarse(floor_faces, detail)]
        rounded = floors[0].whole and self.sheet.shadows[floors[0].faces].sum() > 1.02 * floors[0].floor.polygon.area
        grid = None
        if coarse and allowed and not self._is_example and not resists_cutting(self.obj, rounded):
            grid = grid_for(floors, detail)
        note = "Its mesh is too coarse to show all of the paint. Subdivide it, apply its modifiers, or bake to images."
        if grid:
            before = self.sheet.count("POINT")
            self._cutter = Cutter(self.obj, self.sheet, self._holder.matrix)
            yield from self._cutter.cut_grid(grid)
            self._take_sheet(self._cutter.sheet)
            note = f"{SUBDIVIDED} '{self.obj.name}' from {before:,} to {self.sheet.count('POINT'):,} vertices."
        for room, floor_faces in self.faces_of.items():
            if room in coarse or not len(floor_faces.elements("POINT")):
                self.notes[room].append(note)

    def follow_contours(self, room: Room, materials_at: Labels, *, takes_relief: bool) -> Steps[None]:
        """Cut a floor where two materials meet, if the mesh is the floor's alone and the artist has assigned none."""
        is_divided = any(modifier.type in ("SUBSURF", "MULTIRES") for modifier in self.obj.modifiers)
        if not room.owns_its_paint or is_divided or self.sheet.count("FACE") > MOST_FACES:
            return
        if self._is_example or self._painter.is_hand_painted(FACE_MATERIALS):
            return
        if self._record.contours == (yield from self._contours_digest(room, materials_at)):
            return
        self._cutter = self._cutter or Cutter(self.obj, self.sheet, self._holder.matrix)
        self._cutter.remove_contours(is_relief=takes_relief)
        self._take_sheet(self._cutter.sheet)
        self._cutter.cut_contours((yield from find_chords(self.faces_of[room], materials_at)))
        self._take_sheet(self._cutter.sheet)
        self._record.contours = yield from self._contours_digest(room, materials_at)

    def _contours_digest(self, room: Room, materials_at: Labels) -> Steps[str]:
        """It changes when a contour moves, since the faces along one are slivers."""
        materials = yield from materials_at(self.sheet.points("FACE", self.faces_of[room].faces))
        return digest(FACE_MATERIALS.name, materials)

    def _take_sheet(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.faces_of = {room: FloorFaces(sheet, room.floor, room.owns_its_paint) for room in self.faces_of}

    def add(self, room: Room, destination: Map, values: Values) -> None:
        """The values of a map at the elements of a floor."""
        self._strokes.setdefault(destination, {})[room] = converted(values, destination)

    def commit(self, journal: Journal) -> None:
        """Write all that can be taken back. The mesh is the caller's to restore."""
        obj, record = self.obj, self._record
        active_group = obj.vertex_groups.active_index
        if self._cutter:
            self._cutter.commit()
        colours = obj.data.color_attributes
        shown = colours.active_color_name, colours.default_color_name
        lots = {room: self._lots.number_of(room) for room in self.faces_of}
        shaper = Shaper(obj, self._holder.matrix)
        self._painter.write(self.sheet, self.faces_of, lots, self._strokes)
        shaped = [self.faces_of[room] for room in self._strokes.get(RELIEF, ())]
        shaper.shape(shaped, is_smooth=self._example_paint.is_smooth)
        self._show(*shown)
        if 0 <= active_group < len(obj.vertex_groups):
            obj.vertex_groups.active_index = active_group
        if self.look and not self._is_example:
            look = Look(self.look, self._holder, self.sheet, self.faces_of, record)
            look.commit(journal)
            for note in look.notes:
                self._note(note)
        if self.bake or record.images:
            self._rebake = Rebake(obj, self.sheet, record, self.bake, self._grounds)
            self._rebake.prepare(journal)
        record.lots |= self._lots.to_list(self._holder, list(self.faces_of))
        write_paint_record(obj.data, record)
        obj.data.update()

    def replace_images(self) -> list[bpy.types.Image]:
        """The last step, which cannot be taken back. Returns the images that are no longer wanted."""
        if self._rebake is None:
            return []
        unwanted = self._rebake.replace_images()
        for note in self._rebake.notes:
            self._note(note)
        return unwanted

    def _show(self, active: str, rendered: str) -> None:
        """Keep the colour attributes that the object shows and renders; if it had none, take the example's."""
        colours, theirs = self.obj.data.color_attributes, self._example_paint.obj.data.color_attributes
        for setting, own in (("active_color_name", active), ("default_color_name", rendered)):
            for name in (own, getattr(theirs, setting), *colours.keys()):
                if name in colours:
                    setattr(colours, setting, name)
                    break

    def _note(self, note: str) -> None:
        for notes in self.notes.values():
            notes.append(note)


def commit_all(repaints: list[Repaint], journal: Journal) -> None:
    """Write to every object. One that shares its mesh gets a copy of its own."""
    spares = []
    for repaint in repaints:
        obj, mesh = repaint.obj, repaint.obj.data
        if mesh.users - mesh.use_fake_user > 1:
            obj.data = mesh.copy()
            journal.on_failure(_share_again, obj, mesh.name)
        else:
            spares.append(mesh.copy())
            journal.on_failure(_put_back, obj, spares[-1])
        repaint.commit(journal)
    journal.at_last(_finish, repaints, spares)


def _finish(repaints: list[Repaint], spares: list[bpy.types.Mesh]) -> None:
    migrate_images()
    bpy.data.batch_remove([*spares, *(image for repaint in repaints for image in repaint.replace_images())])


def _share_again(obj: bpy.types.Object, name: str) -> None:
    """By name, since the shared mesh may have been put back too."""
    repainted, obj.data = obj.data, bpy.data.meshes[name, None]
    bpy.data.meshes.remove(repainted)


def _put_back(obj: bpy.types.Object, spare: bpy.types.Mesh) -> None:
    repainted, obj.data = obj.data, spare
    name, spare.use_fake_user = repainted.name, repainted.use_fake_user
    bpy.data.meshes.remove(repainted)
    spare.name = name
