from .journal.writer import Journal as Journal
from .recorder.session import Recorder as Recorder
from .recorder.standalone import record as record
