"""Makes the two fonts here from Inter 3.019: `python subset.py FOLDER`, with fonttools installed."""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

LATIN = "20-7E,A0-17F,1A0-1A1,1AF-1B0,218-21B,1EA0-1EF9"
GREEK = "384-3CE"
CYRILLIC = "400-45F,490-491"
SIGNS = "2009,2010-2027,202F-203A,20AC,20B9,2122,2190-2194,2212,221E,2248,2260,2264-2265,2713,2717"


def make_digits_tabular(font: TTFont) -> None:
    """A clock must not jitter, and the rasteriser cannot ask for the `tnum` feature."""
    table = font["GSUB"].table
    feature = next(record.Feature for record in table.FeatureList.FeatureRecord if record.FeatureTag == "tnum")
    tabular: dict[str, str] = {}
    for index in feature.LookupListIndex:
        for part in table.LookupList.Lookup[index].SubTable:
            tabular.update(getattr(part, "ExtSubTable", part).mapping)
    for characters in (cmap.cmap for cmap in font["cmap"].tables if cmap.isUnicode()):
        for digit in range(ord("0"), ord("9") + 1):
            characters[digit] = tabular.get(characters[digit], characters[digit])


for name in ("Inter-Regular.otf", "Inter-SemiBold.otf"):
    inter = TTFont(Path(sys.argv[1]) / name, recalcTimestamp=False)
    make_digits_tabular(inter)
    options = subset.Options(layout_features=["kern"], hinting=False, notdef_outline=True, name_IDs=["*"])
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(",".join([LATIN, GREEK, CYRILLIC, SIGNS])))
    subsetter.subset(inter)
    inter.save(Path(__file__).parent / name)
