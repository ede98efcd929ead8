import io
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

from trundle.puzzle import Box, Disc, Polygon, Stroke, colour_of, to_svg
from trundle.puzzle.render.raster import to_png
from trundle.puzzle.render.text import glyph_grid

RING = Polygon(2, 0, ((0, 0), (1, 0), (1, 1), (0, 1)), (((0.3, 0.3), (0.7, 0.3), (0.7, 0.7), (0.3, 0.7)),), fill=1)
SHAPES = [
    Box(0, 0, inset=0, fill="good"),
    Disc(1, 0, fill="bad"),
    RING,
    Stroke(3, 0, ((0.1, 0.5), (0.9, 0.5)), 0.2, fill="#123456"),
]


@pytest.mark.parametrize(
    ("point", "fill"),
    [
        ((0.5, 0.5), "good"),
        ((1.5, 0.5), "bad"),
        ((1.1, 0.1), "tile"),
        ((2.1, 0.5), 1),
        ((2.5, 0.5), "tile"),
        ((3.5, 0.5), "#123456"),
        ((3.5, 0.2), "tile"),
    ],
)
def test_the_png_and_clicks_agree_on_where_each_shape_is(point, fill):
    image = Image.open(io.BytesIO(to_png(SHAPES, 430)))
    assert image.size == (430, 130)
    assert image.getpixel([round(100 * value + 15) for value in point]) == ImageColor.getrgb(colour_of(fill))
    assert [shape.fill for shape in SHAPES if shape.contains(point)] == ([] if fill == "tile" else [fill])


def test_text_stays_text_in_an_svg():
    root = ElementTree.fromstring(to_svg([*SHAPES, Box(0, 1, 4, text="<b>&\x1b[31m\0")]))
    assert [element.tag.split("}")[1] for element in root] == ["rect", "circle", "path", "path", "rect", "text"]
    assert root[-1].text == "<b>&"


def test_a_fill_cannot_carry_markup():
    with pytest.raises(ValueError, match="fill"):
        to_svg([Box(0, 0, fill='"><a b="')])


@pytest.mark.parametrize("kind", [Polygon, Stroke])
def test_points_may_be_lists(kind):
    assert to_png([kind(0, 0, [[0, 0], [1, 0], [0, 1]])], 32) == to_png([kind(0, 0, ((0, 0), (1, 0), (0, 1)))], 32)


def test_a_number_for_a_text_is_refused_where_it_is_written():
    with pytest.raises(TypeError, match="must be strings"):
        Box(0, 0, text=7)


def test_a_long_caption_is_wrapped_to_fit_the_page():
    page = ElementTree.fromstring(to_svg([Box(0, 0)], "Seven. " * 20))
    assert [line.text.count("Seven") for line in page.findall("{*}text")] == [13, 7]


def test_a_wide_shape_has_its_glyph_in_its_middle():
    assert glyph_grid([Box(1, 0, text="1"), Box(0, 1, 3, text="3")]) == "1\n3"


def test_the_topmost_glyphs_line_up():
    shapes = [Box(0, 0, glyph="no"), Box(0, 0, text="10"), Box(2, 0, text="7"), Disc(1, 1, glyph="\N{WATERMELON}")]
    assert glyph_grid(shapes) == "10     7\n   \N{WATERMELON}"
