"""The advancements that mark a speedrun split."""

from typing import NamedTuple


class Advancement(NamedTuple):
    id: str
    title: str
    split: str


ADVANCEMENTS = (
    Advancement("minecraft:story/smelt_iron", "Acquire Hardware", "obtain_iron_ingot"),
    Advancement("minecraft:story/iron_tools", "Isn't It Iron Pick", "obtain_iron_pickaxe"),
    Advancement("minecraft:story/lava_bucket", "Hot Stuff", "obtain_lava_bucket"),
    Advancement("minecraft:story/form_obsidian", "Ice Bucket Challenge", "obtain_obsidian"),
    Advancement("minecraft:story/enter_the_nether", "We Need to Go Deeper", "enter_nether"),
    Advancement("minecraft:nether/find_bastion", "Those Were the Days", "enter_bastion"),
    Advancement("minecraft:nether/find_fortress", "A Terrible Fortress", "enter_fortress"),
    Advancement("minecraft:nether/obtain_blaze_rod", "Into Fire", "obtain_blaze_rod"),
    Advancement("minecraft:story/follow_ender_eye", "Eye Spy", "enter_stronghold"),
    Advancement("minecraft:story/enter_the_end", "The End?", "enter_end"),
    Advancement("minecraft:end/kill_dragon", "Free the End", "kill_dragon"),
)
SPLIT_BY_ID = {advancement.id: advancement.split for advancement in ADVANCEMENTS}
SPLIT_BY_TITLE = {advancement.title: advancement.split for advancement in ADVANCEMENTS}
