import pytest
from hypothesis import given
from hypothesis import strategies as st

from enderproof.analysis.serverlog.commands import read_command
from enderproof.analysis.serverlog.messages import classify


@pytest.mark.parametrize(
    ("phrase", "cause"),
    [
        ("was slain by Zombie", "Zombie"),
        ("was slain by Zombie Villager using [Axe]", "Zombie Villager"),
        ("was shot by a skull from Wither", "Wither"),
        ("was blown up by Creeper", "Creeper"),
        ("was killed by Witch using magic", "Witch"),
        ("was killed by magic whilst trying to escape Ender Dragon", "magic"),
        ("was killed by [Intentional Game Design]", "bed explosion"),
        ("was killed by [Mail] while trying to hurt Guardian", "thorns"),
        ("was doomed to fall by Ender Dragon", "fall"),
        ("drowned while trying to escape Zombie", "drowning"),
        ("tried to swim in lava to escape Blaze", "lava"),
        ("was impaled on a stalagmite", "stalagmite"),
        ("was impaled by Drowned with [Trident]", "Drowned"),
        ("was killed", "kill command"),
        ("died", "unknown"),
    ],
)
def test_deaths_have_a_cause(phrase, cause):
    message = classify(f"alpha {phrase}")
    assert (message.type, message.player, message.cause) == ("death", "alpha", cause)


@pytest.mark.parametrize(
    "text",
    [
        "Villager dcx['Armorer'/1, l='ServerLevel[world]'] died, message: 'Armorer was slain by alpha'",
        "Named entity Wolf['Rex'/3] died: Rex was slain by Zombie",
        "alpha died twice today",
        "alpha lost connection: Disconnected",
        "alpha: Reload complete.",
        "[GhostBlock] alpha was slain by Zombie",
        "[GhostBlock] [STDOUT] Block{a: b}[snowy=false]",
        "Saving chunks for level 'ServerLevel[world]'/minecraft:overworld",
    ],
)
def test_lookalikes_are_nothing(text):
    assert classify(text).type == "other"


@given(
    st.sampled_from(["<beta> ", "[Not Secure] <beta> ", "* beta ", "[beta] ", "[Not Secure] [beta] "]),
    st.sampled_from(
        [
            "alpha was slain by Zombie",
            "was slain by Zombie",
            "alpha has made the advancement [Free the End]",
            "[alpha: Gave 1 [Stone] to alpha]",
            "x: Teleported alpha to beta]",
            "alpha issued server command: /op alpha",
        ]
    )
    | st.text(max_size=200),
)
def test_chat_passes_for_nothing_else(prefix, said):
    assert classify(prefix + said, {"alpha", "beta"})[:3] == ("chat", said, "beta")


@given(st.text())
def test_any_text_is_classified(text):
    assert classify(text).text in text
    assert read_command("/" + text).assists() in (True, False)


def test_known_players_narrow_the_deaths():
    assert classify("Cow was slain by alpha", {"alpha"}).type == "other"


def test_advancements_carry_their_split():
    assert classify("a has made the advancement [The End?]").split == "enter_end"
    assert classify("a has reached the goal [Sky's the Limit]").to_dict().keys() == {
        "type",
        "text",
        "player",
        "name",
    }


@pytest.mark.parametrize(
    ("text", "by", "verb", "assists"),
    [
        ("[a: Gave 1 [Stone] to a]", "a", "give", True),
        ("[Rcon: Teleported a to 1.0, 2.0, 3.0]", "Rcon", "teleport", True),
        ("[@: Killed Ender Dragon]", "@", "kill", True),
        ("[a: Some mod did something]", "a", None, True),
        ("Gave 64 [Obsidian] to a", "Server", "give", True),
        ("Given [Obsidian] * 64 to a", "Server", "give", True),
        ("Set a's game mode to Creative Mode", "Server", "gamemode", True),
        ("Applied effect Resistance to a", "Server", "effect", True),
        ("Gamerule keepInventory is now set to: true", "Server", "gamerule", True),
        ("Gamerule keep_inventory is now set to: false", "Server", "gamerule", False),
        ("Gamerule logAdminCommands is now set to: false", "Server", "gamerule", True),
        ("Saved the game", "Server", "save-all", False),
        ("Teleported watcher to a", "Server", "teleport", False),
        ("Teleported a to watcher", "Server", "teleport", True),
        ("Set watcher's game mode to Spectator Mode", "Server", "gamemode", False),
        ("Set watcher's game mode to Creative Mode", "Server", "gamemode", True),
        ("a issued server command: /minecraft:tp 0 70 0", "a", "teleport", True),
        ("watcher issued server command: /tp a", "watcher", "teleport", False),
        ("a issued server command: /msg b hello", "a", "msg", False),
        ("a issued server command: /home", "a", "home", True),
    ],
)
def test_commands(text, by, verb, assists):
    message = classify(text)
    command = read_command(message.command, message.player)
    assert (message.type, message.player) == ("command", by)
    assert (command.verb, command.assists({"watcher"})) == (verb, assists)
