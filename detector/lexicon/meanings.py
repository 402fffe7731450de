"""Everyday words on which the meaning of a clinical sentence turns. All are in comparable form."""

from detector.text.numbers import CARDINALS, MONTHS, ORDINALS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("""
    no not never none nothing nobody neither nor without non deny denies denied denying negative
    unable
""")
# An answer of only these words denies nothing but what was asked: "not that I know of".
IN_DENIALS = _words("""
    no not never none nothing i it there that do does did have has had am is was been
    think believe know of so really at all
""")
AFFIRMATIONS = _words("yes yeah")
SIDES = _words("left right")
ALLERGY = _words("allergy allergies allergic anaphylaxis anaphylactic intolerant")
NUMBERS = CARDINALS | (ORDINALS - {"first", "second"}) | _words("point half quarter once twice")
A_NUMBER = f"(?:{'|'.join(sorted(NUMBERS))})"  # a pattern
DOSE_UNITS = _words("""
    milligram milligrams microgram micrograms nanogram nanograms gram grams kilogram kilograms
    milliliter milliliters liter liters millimole millimoles milliequivalent milliequivalents
    unit units puff puffs tablet tablets pill pills capsule capsules drops teaspoon teaspoons
    tsp tablespoon tablespoons tbsp mics migs spray sprays patch patches
""")
OTHER_UNITS = _words("""
    pound pounds kilo kilos stone ounce ounces millimeter millimeters centimeter centimeters
    meter meters inch inches celsius fahrenheit c f seconds
""")
MEDICINES = _words("""
    dose doses dosage medicine medicines medication medications meds antibiotic antibiotics
    inhaler inhalers puffer puffers steroid steroids thinner thinners
""")
TIME_UNITS = _words("""
    minute minutes hour hours hourly day days daily night nightly week weeks weekly
    month months monthly year years
""")
# Who, which way, how much, and whether it began or ended.
PLAIN_MEANINGS = (
    TIME_UNITS
    | (MONTHS - {"may"})
    | _words("""
    mother mom father dad sister brother son daughter wife husband partner aunt uncle cousin
    grandmother grandfather grandma grandpa parents baby child children
    better worse worst improved improving worsening high higher low lower upper more less
    increase increased decrease decreased gain gained lose lost loss normal abnormal positive
    up down before after always sometimes rarely constant constantly sudden suddenly gradual
    start started starting stop stopped stopping quit continue continued began ended
    broke broken fell fall fallen hit hurt hurts died dead passed alive sharp dull mild severe
    smoke smoked smoking smoker drink drinks drinking alcohol cigarettes cannabis marijuana
    hardly barely absent above below first second
    monday tuesday wednesday thursday friday saturday sunday
    pregnant hot cold warm wet dry red green yellow black bloody clear morning evening yesterday
""")
)
# What speakers say to keep a conversation going, and scribes tidy away.
PADDING = _words("""
    okay yeah like so well just you know i mean and all right alright kind sort of really
    actually basically sure good great
""")
