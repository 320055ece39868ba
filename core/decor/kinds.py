"""The kinds of decor: their usual size, where they go, and what people call them."""

from dataclasses import dataclass
from typing import Literal

from ..room import Vector

Place = Literal["surface", "wall", "floor", "under", "soft"]


@dataclass(frozen=True)
class Kind:
    size: Vector
    place: Place  # where it goes unless a prompt says otherwise; "under" is a rug's, "soft" on a sofa or bed
    nouns: tuple[str, ...]  # English, singular; the noun that was used belongs in the piece's `name`
    hosts: tuple[str, ...] = ()  # the categories that it is best on, over, under or beside, in order


_DESKS = ("desk", "dining_table", "coffee_table")
_LOUNGE = ("coffee_table", "side_table", "sideboard", "dining_table", "dresser", "nightstand", "desk")
_DISPLAY = ("sideboard", "dresser", "cabinet", "side_table", "tv_stand", "coffee_table", "nightstand", "desk")
_DINING = ("dining_table", "sideboard", "coffee_table", "side_table", "desk")
_MEDIA = ("tv_stand", "sideboard", "dresser", "cabinet", "desk")
_SOFT = ("sofa", "corner_sofa", "double_bed", "single_bed", "armchair")
_BACKDROPS = ("sofa", "corner_sofa", "double_bed", "sideboard", "single_bed", "dresser", "desk", "cabinet")


def _kind(size: Vector, place: Place, hosts: tuple[str, ...], nouns: str) -> Kind:
    return Kind(size, place, tuple(nouns.split(", ")), hosts)


KINDS: dict[str, Kind] = {
    "rug": _kind(
        (2.3, 1.6, 0.012),
        "under",
        ("coffee_table", "double_bed", "sofa", "corner_sofa", "single_bed", "dining_table", "desk"),
        "rug, area rug, carpet, floor mat, play mat, runner, kilim",
    ),
    "tv": _kind((1.24, 0.22, 0.78), "surface", _MEDIA[:4], "tv, television, flat screen, tv screen, tv set, telly"),
    "painting": _kind(
        (0.9, 0.035, 0.7),
        "wall",
        _BACKDROPS,
        "painting, picture, artwork, art, wall art, poster, print, canvas, portrait, tapestry, wall hanging, map",
    ),
    "mirror": _kind((0.7, 0.03, 0.7), "wall", ("dresser", "sideboard", "dressing_table"), "mirror, wall mirror"),
    "wall_clock": _kind((0.34, 0.04, 0.34), "wall", (), "wall clock"),
    "wall_shelf": _kind((0.9, 0.22, 0.04), "wall", ("desk", "sideboard"), "wall shelf, floating shelf, ledge"),
    "wall_cabinet": _kind((0.8, 0.3, 0.6), "wall", ("desk", "sideboard"), "wall cabinet, wall cupboard"),
    "sconce": _kind((0.14, 0.18, 0.28), "wall", _BACKDROPS, "sconce, wall sconce, wall lamp, wall light"),
    "board": _kind(
        (1.1, 0.025, 0.75),
        "wall",
        ("desk",),
        "whiteboard, blackboard, chalkboard, corkboard, pinboard, bulletin board, notice board, calendar",
    ),
    "curtain": _kind((0.42, 0.11, 2.4), "wall", (), "curtain, drape"),
    "table_lamp": _kind(
        (0.3, 0.3, 0.48),
        "surface",
        ("nightstand", "side_table", "desk", "sideboard", "dresser", "cabinet", "dressing_table"),
        "table lamp, desk lamp, bedside lamp, reading lamp, task lamp, night light, lamp",
    ),
    "plant": _kind(
        (0.26, 0.26, 0.34), "surface", _DISPLAY, "succulent, bonsai, cactus, orchid, herb, planter, small plant"
    ),
    "book": _kind(
        (0.16, 0.23, 0.03),
        "surface",
        _LOUNGE,
        "book, novel, cookbook, textbook, notebook, journal, manual, album, diary, stack of books, book stack",
    ),
    "magazine": _kind(
        (0.21, 0.28, 0.006),
        "surface",
        _LOUNGE,
        "magazine, newspaper, paper, document, report, folder, notepad, brochure, postcard, blueprint, sketchbook",
    ),
    "vase": _kind((0.24, 0.24, 0.44), "surface", _DINING, "vase, flower, bouquet, centerpiece, flower arrangement"),
    "candle": _kind((0.08, 0.08, 0.16), "surface", _LOUNGE, "candle, candlestick, candle holder, candelabra, lantern"),
    "bowl": _kind((0.26, 0.26, 0.1), "surface", _DINING, "bowl, fruit bowl, fruit"),
    "tray": _kind((0.4, 0.28, 0.03), "surface", _LOUNGE, "tray, serving tray, cutting board"),
    "photo_frame": _kind((0.15, 0.07, 0.2), "surface", _DISPLAY, "photo frame, picture frame, photo, photograph"),
    "clock": _kind((0.11, 0.05, 0.12), "surface", ("nightstand", *_DISPLAY), "clock, alarm clock, desk clock"),
    "sculpture": _kind(
        (0.18, 0.1, 0.28), "surface", _DISPLAY, "sculpture, statue, figurine, bust, trophy, ornament, model"
    ),
    "globe": _kind((0.26, 0.26, 0.36), "surface", ("desk", *_DISPLAY), "globe"),
    "pillow": _kind((0.44, 0.22, 0.42), "soft", _SOFT, "pillow, cushion, throw pillow"),
    "throw": _kind((0.45, 0.36, 0.07), "soft", _SOFT, "throw, blanket, throw blanket, quilt, towel"),
    "laptop": _kind((0.32, 0.27, 0.21), "surface", _DESKS, "laptop, laptop computer"),
    "monitor": _kind((0.58, 0.18, 0.46), "surface", _DESKS, "monitor, computer, computer monitor, screen, pc"),
    "keyboard": _kind((0.36, 0.12, 0.016), "surface", _DESKS, "keyboard"),
    "mouse": _kind((0.06, 0.11, 0.035), "surface", _DESKS, "mouse"),
    "phone": _kind((0.072, 0.15, 0.009), "surface", _DESKS, "phone, smartphone, telephone, calculator"),
    "tablet": _kind((0.18, 0.25, 0.008), "surface", _DESKS, "tablet, ipad, e reader"),
    "remote": _kind((0.045, 0.17, 0.018), "surface", _LOUNGE, "remote, remote control, controller, game controller"),
    "pen_holder": _kind((0.08, 0.08, 0.17), "surface", _DESKS, "pen holder, pencil cup, pen set, pen, pencil"),
    "printer": _kind((0.42, 0.34, 0.2), "surface", ("cabinet", "desk", "sideboard"), "printer, scanner"),
    "speaker": _kind((0.14, 0.17, 0.24), "surface", _MEDIA, "speaker, loudspeaker, radio"),
    "soundbar": _kind((0.8, 0.09, 0.06), "surface", _MEDIA, "soundbar, sound bar"),
    "game_console": _kind((0.3, 0.22, 0.06), "surface", _MEDIA, "game console, gaming console, dvd player, router"),
    "record_player": _kind((0.42, 0.33, 0.11), "surface", _MEDIA, "record player, turntable"),
    "record": _kind((0.31, 0.31, 0.006), "surface", _MEDIA, "record, vinyl, vinyl record, vinyl album"),
    "mug": _kind((0.115, 0.085, 0.095), "surface", ("desk", *_LOUNGE), "mug, cup, teacup, coffee cup"),
    "glass": _kind((0.08, 0.08, 0.19), "surface", _DINING, "wine glass, drinking glass, cocktail glass, tumbler"),
    "plate": _kind((0.26, 0.26, 0.022), "surface", _DINING, "plate, dish, platter, saucer, place setting"),
    "napkin": _kind((0.11, 0.18, 0.012), "surface", _DINING, "napkin, placemat"),
    "coaster": _kind((0.1, 0.1, 0.007), "surface", _LOUNGE, "coaster"),
    "bottle": _kind((0.078, 0.078, 0.3), "surface", _DINING, "bottle, wine bottle, decanter, carafe, flask"),
    "jar": _kind((0.12, 0.12, 0.17), "surface", _DISPLAY, "jar, canister, urn"),
    "teapot": _kind((0.24, 0.15, 0.15), "surface", _LOUNGE, "teapot, kettle, jug, pitcher, coffee pot"),
    "box": _kind((0.26, 0.19, 0.12), "surface", _DISPLAY, "box, storage box, jewelry box, tissue box"),
    "toy": _kind((0.2, 0.16, 0.26), "soft", ("single_bed", *_SOFT), "toy, teddy bear, plush toy, stuffed animal, doll"),
    "basket": _kind((0.4, 0.4, 0.38), "floor", _SOFT, "basket, laundry basket, hamper"),
    "bin": _kind((0.26, 0.26, 0.32), "floor", ("desk",), "bin, trash can, trash bin, wastebasket, waste bin"),
    "floor_cushion": _kind((0.55, 0.55, 0.14), "floor", ("coffee_table",), "floor cushion, floor pillow, pet bed"),
}

UNKNOWN = Kind((0.18, 0.14, 0.12), "surface", (), _DISPLAY)  # a small thing that has no row here
