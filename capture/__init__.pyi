from .journal.writer import Journal as Journal
from .overlays.layouts import layout as layout
from .overlays.rendering import overlay as overlay
from .recorder.session import Recorder as Recorder
from .recorder.standalone import record as record
from .recorder.viewer import Viewer as Viewer
from .recorder.window import Window as Window
