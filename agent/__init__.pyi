from .loop.playing import play as play
from .practice.server import arena as arena
