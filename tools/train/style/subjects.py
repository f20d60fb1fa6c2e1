"""What the image model is asked whether a picture shows, by kind."""

from likewise.core.appearance.kind_names import NO_KIND

PROMPTS = "a 3d render of a {}", "a photo of a {}"
SUBJECTS = {
    "seat": "chair, armchair, stool, bench, office chair, bar stool, ottoman",
    "sofa": "sofa, couch, sectional sofa",
    "bed": "bed, bunk bed, bed frame",
    "table": "table, coffee table, side table, desk, dining table, console table",
    "storage": "cabinet, chest of drawers, wardrobe, bookcase, shelving unit, nightstand, sideboard",
    "lamp": "lamp, floor lamp, desk lamp, pendant light, chandelier, wall light, street lamp, lantern",
    "plant": "potted plant, tree, bush",
    "rug": "rug",
    "picture": "framed picture, mirror",
    "curtain": "curtain",
    "appliance": "refrigerator, stove, washing machine, television, computer",
    "plumbing": "toilet, sink, bathtub",
    "tableware": "plate, cup, bowl, teapot, bottle",
    "vase": "vase",
    "building": "house, tower, castle",
    NO_KIND: "book, cushion, statue, barrel, crate, fence, door, window, column, car, rock, toy, tool, clock, "
    "staircase, cube",
}
