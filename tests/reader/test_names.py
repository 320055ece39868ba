import pytest
from hypothesis import given
from hypothesis import strategies as st

from furnisher.core.categories import CATEGORIES
from furnisher.core.names import category_of_name

NAMES = {
    "sofa": ["Sofa.001", "SOFA", "loungeSofaLong", "Ledersofa", "Canapé", "sofa bed", "Regal sofa", "皮沙发"],
    "double_bed": ["SM_Bed_01", "bedDouble", "Double Bed", "double_bed", "Bed frame", "bed with pillows", "Кровать"],
    "single_bed": ["bedSingle", "twin-bed.glb"],
    "chair": [
        "Stuhl",
        "Holzstuhl",
        "chairDesk",
        "chairCushion",
        "Bedroom_Chair",
        "bed room chair",
        "Chairs",
        "Krzesło",
    ],
    "nightstand": ["BedsideTable_L", "cabinetBedDrawer", "床头柜", "Table de chevet"],
    "wardrobe": ["Wardrobe 3 doors", "two door wardrobe"],
    "coffee_table": ["tableCoffeeGlass", "coffeetable"],
    "tv_stand": ["TVStand", "TV_Unit"],
    "floor_lamp": ["lampRoundFloor", "Floor Lamp"],
    "dining_table": ["Kitchen table", "Table"],
    None: [
        *("table lamp", "lampRoundTable", "Lampe de table", "Tischlampe", "bedroom wall", "bed sheet", "bedSheets"),
        *(
            "Sofa cushion",
            "chair_leg",
            "Wardrobe door",
            "wall shelf",
            "vegetable",
            "Kühlschrank",
            "Cube.003",
            "床单",
            "",
        ),
    ],
}


@pytest.mark.parametrize(("name", "category"), [(name, key) for key, names in NAMES.items() for name in names])
def test_names(name, category):
    assert category_of_name(name) == category


def test_every_name_in_the_table_is_read_as_its_category():
    names = {noun: key for key, row in CATEGORIES.items() for noun in (key, *row.nouns, *row.foreign)}
    assert {noun: category_of_name(f"SM_{noun.title()}.001") for noun in names} == names


@given(st.text())
def test_any_text_gives_a_category_or_none(text):
    assert category_of_name(text) in {None, *CATEGORIES}
